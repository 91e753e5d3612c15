import fc from 'fast-check';
import { dump } from 'js-yaml';
import { describe, expect, it } from 'vitest';
import { ProfileSet } from '@/lib/profiles/profile-set';
import { UserError } from '@/server/common/user-error';
import { judgeCapture } from './judge-capture';
import { openCapture } from './open-capture';

const paste = (text) => [{ name: 'paste', bytes: Buffer.from(text) }];

async function judge(text, at = undefined) {
  const settings = { profiles: new ProfileSet([]), rules: {} };
  const { clusters, warnings, timeNotice } = await judgeCapture(paste(text), { settings, at });
  const resources = clusters[0].engine.judged();
  const states = resources.map(
    ({ key, verdict }) => `${key.kind} ${key.namespace}/${key.name} ${verdict.reported}`,
  );
  return { resources, states, warnings: warnings.filter((each) => each !== timeNotice) };
}

async function objectsIn(text) {
  const { clusters } = await openCapture(paste(text), {});
  return [...clusters.get('paste').objects(() => 0)].filter(({ type }) => type === 'object');
}

/** As kubectl's tabwriter does. */
function table(rows) {
  const widths = rows[0].map((_, column) => Math.max(...rows.map((row) => row[column].length)));
  return rows.map((row) => row.map((cell, at) => cell.padEnd(widths[at] + 3)).join('')).join('\n');
}

it.each(['...', '  [...]', '<snip>'])(
  'takes %j in a description for no part of a value',
  async (cut) => {
    const head = ['Name:  a', 'API Version:  a.io/v1', 'Kind:  Cache', cut];
    const status = ['Status:', '  Conditions:', '    Status:  True', '    Type:    Ready', cut];
    const { states, resources } = await judge([...head, ...status].join('\n'));
    expect(states).toEqual(['Cache /a ready']);
    expect(resources[0].verdict.claim.text).toBe('Ready=True');
  },
);

it.each(['phase', 'state'])(
  'takes one line of JSON with a %s and a message for a status',
  async (field) => {
    const status = JSON.stringify({ message: 'no such bucket', [field]: 'Error' });
    for (const text of [status, `It says \`${status}\` now.`])
      expect((await judge(text)).states).toEqual(['Resource /unnamed failed']);
    const logged = JSON.stringify({ time: '2026-05-04T09:00:00Z', message: 'a', [field]: 'Error' });
    await expect(judge(logged)).rejects.toThrow('no Kubernetes objects');
  },
);

describe('a table', () => {
  it.each(['|', ''])('is read from Markdown, with %j around its rows', async (edge) => {
    const rows = [
      'Name | Ready | Status | Age',
      '--- | :-: | --- | ---',
      '`cache/carts` | True | | 1d',
      'cache/orders | **False** | cannot reach a \\| b | 2d',
    ];
    const text = `This is what we see:\n\n${rows.map((row) => edge + row + edge).join('\n')}\n\nAny idea?`;
    const { states, resources, warnings } = await judge(text);
    expect(states).toEqual(['Cache /carts ready', 'Cache /orders failed']);
    expect(resources[1].verdict.claim.message).toBe('cannot reach a | b');
    expect(warnings).toEqual([]);
  });

  it('says once that it leaves out a kind which it does not read', async () => {
    const text = `$ kubectl get caches -n shop
NAME    READY   AGE
carts   True    1d
$ kubectl get hpa -n shop
NAME   MINPODS   MAXPODS   AGE
web    1         3         2d
api    1         3         2d`;
    expect((await judge(text)).warnings).toEqual([
      expect.stringMatching(/^paste: hpa is left out/),
    ]);
  });

  it.each([
    [
      `$ kubectl get caches -n shop
NAME       READY   STATUS                          AGE
sessions   True    Running                         12d
carts      False   waiting for the primary: error  50m
any ideas?`,
      ['Cache shop/sessions ready', 'Cache shop/carts failed'],
    ],
    [
      `NAMESPACE   NAME                         PHASE          AGE
shop        tenant.example.org/uploads   Provisioning   3h2m

NAMESPACE   NAME         READY   STATUS             RESTARTS      AGE
shop        pod/pool-0   0/1     CrashLoopBackOff   31 (2m ago)   3h`,
      ['Tenant shop/uploads progressing'],
    ],
    [
      'k get policies\nNAME AGE READY STATUS\na 5d False install failed: no route\nb 5d True Applied',
      ['Policy /a failed', 'Policy /b ready'],
    ],
    [
      'NAME\tREVISION\tSUSPENDED\tREADY\tMESSAGE\napps\t        \tTrue     \tTrue \tApplied',
      ['Resource /apps suspended'],
    ],
    [
      '$ kubectl get relays -w\nNAME   PHASE     AGE\na      Pending   0s\na   Failed   9s',
      ['Relay /a failed'],
    ],
    [
      'NAME   PHASE\napp    Failed\n\nNAME   PHASE\napp    Ready',
      ['Resource /app failed', 'Resource2 /app ready'],
    ],
  ])('is read as resources: %j', async (text, states) => {
    expect(await judge(text)).toMatchObject({ states, warnings: [] });
  });

  it('keeps each cell in its column, whichever cells are empty', async () => {
    const words = fc.array(fc.constantFrom('no', 'route:', 'a/b', '5m'), { maxLength: 4 });
    const row = fc.tuple(fc.constantFrom('', 'True', 'False'), fc.constantFrom('', 'v1.2'), words);
    const property = fc.asyncProperty(fc.array(row, { minLength: 1 }), async (rows) => {
      const cells = rows.map(([ready, version, said], n) => [
        `r${n}`,
        ready,
        version,
        said.join(' '),
        '5m',
      ]);
      const sent = await objectsIn(
        table([['NAME', 'READY', 'VERSION', 'MESSAGE', 'AGE'], ...cells]),
      );
      const read = sent.map(({ object: { metadata, status = {} } }) => {
        const [ready = {}] = status.conditions ?? [];
        const message = ready.message ?? status.message;
        return [metadata.name, ready.status ?? '', status.version ?? '', message ?? '', '5m'];
      });
      expect(read).toEqual(cells);
    });
    await fc.assert(property, { seed: 1, numRuns: 60 });
  });

  it('takes an age for how long a row has had no status, and not for how long it has progressed', async () => {
    const text = table([
      ['NAME', 'PHASE', 'AGE'],
      ...['a', 'b', 'c'].map((name) => [name, 'Ready', '9d']),
      ['silent', '', '3d'],
      ['young', '', '5s'],
      ['busy', 'Provisioning', '9d'],
    ]);
    const { resources } = await judge(text);
    const rules = (found = []) => found.map(({ rule }) => rule).join();
    expect(
      resources.slice(3).map(({ verdict }) => [rules(verdict.findings), rules(verdict.pending)]),
    ).toEqual([
      ['silent-status', ''],
      ['', 'silent-status'],
      ['', 'stuck-progress'],
    ]);
  });

  it('says which row is ambiguous, and does not guess', async () => {
    const text = 'NAME   SYNCED   READY   AGE\na      True     True    5m\na-long-name  False  5m';
    expect(await judge(text)).toMatchObject({
      states: ['Resource /a ready'],
      warnings: [expect.stringMatching(/^paste:3: a row does not line up/)],
    });
  });

  it('gives pods as evidence, even with no header', async () => {
    const [sent] = await objectsIn('ops   op-1   0/1   CrashLoopBackOff   31 (2m ago)   3h');
    expect(sent).toMatchObject({ supporting: true, object: { metadata: { namespace: 'ops' } } });
    expect(sent.object.status.containerStatuses).toMatchObject([
      { ready: false, restartCount: 31, state: { waiting: { reason: 'CrashLoopBackOff' } } },
    ]);
  });

  it.each([
    ['kubectl get secrets -n shop', false],
    ['kubectl get secrets -n shop | grep uri', true],
    ['kubectl get secrets', true],
  ])('shows what is absent only if %s lists everything', async (command, savedSingly) => {
    const sent = await objectsIn(
      `$ ${command}\nNAME   TYPE     DATA   AGE\nuri    Opaque   1      5m`,
    );
    expect(sent).toMatchObject([{ object: { kind: 'Secret' }, savedSingly }]);
  });
});

describe('a fragment', () => {
  const failed = { type: 'Ready', status: 'False', reason: 'SyncFailed', message: 'no route' };
  const conditions = [{ type: 'Initialized', status: 'True' }, failed];
  const pretty = (value) => JSON.stringify(value, null, 2);
  const indented = (text) => text.replace(/^/gm, '    ');
  const described = 'Message:  no route\nReason:   SyncFailed\nStatus:   False\nType:     Ready';
  const events =
    'Type     Reason  Age   From    Message\n----     ------  ----  ----    -------\nWarning  Failed  2m    relays  no route';
  const FRAGMENTS = {
    'a status block': dump({ status: { conditions } }),
    'an indented status block': indented(dump({ status: { conditions } })),
    'the end of a spec, and the status': `    size: 3\n  status:\n${indented(dump({ conditions }))}`,
    'what yq prints of a status': dump({ conditions, observedGeneration: 2 }),
    'a selection that begins mid-line': indented(
      dump({ conditions, observedGeneration: 2 }, { seqNoIndent: true }),
    ).trimStart(),
    'a phase': 'phase: Failed\nmessage: no route',
    'a state': 'message: no route\nstate: Failed',
    'a field cut out of JSON': indented(`"status": ${pretty({ conditions })}`),
    'the same with its comma': indented(`"conditions": ${pretty(conditions)},`),
    'what jsonpath prints in zsh': `${JSON.stringify({ conditions })}%`,
    'what jsonpath prints in bash': `${JSON.stringify(conditions)}ada@laptop:~$ `,
    'conditions in YAML': dump(conditions),
    'conditions in JSON': pretty(conditions),
    'what jsonpath prints': JSON.stringify(conditions),
    'one condition after another': conditions.map(pretty).join('\n'),
    'the same on a line each': conditions.map((each) => JSON.stringify(each)).join('\n'),
    'the Status of a description': `Status:\n  Conditions:\n${indented(described)}\nEvents:\n${indented(events)}\n\nAny ideas?`,
    'the Conditions of a description': `  Conditions:\n${indented(described)}\n\nAny ideas?`,
    'one condition of a description': indented(described),
  };

  it.each(Object.keys(FRAGMENTS))('is one resource: %s', async (form) => {
    const { states, resources } = await judge(FRAGMENTS[form]);
    expect(states).toEqual(['Resource /unnamed failed']);
    expect(resources[0].verdict.claim.message).toBe('no route');
  });

  it('takes its name from the command, and says how to collect the rest', async () => {
    const command = '$ kubectl -n shop get relay orders -o yaml | yq .status';
    expect(await objectsIn(`${command}\n${dump({ conditions })}`)).toMatchObject([
      {
        object: { kind: 'Relay', metadata: { namespace: 'shop', name: 'orders' } },
        unchecked: [{ command: 'kubectl -n shop get relay orders -o yaml' }],
      },
    ]);
  });

  it('may be an object with no name', async () => {
    const object = { apiVersion: 'example.com/v1', kind: 'Relay', status: { conditions } };
    expect((await judge(dump(object))).states).toEqual(['Relay /unnamed failed']);
  });

  const manifest = (name) =>
    dump({ apiVersion: 'example.com/v1', kind: 'Relay', metadata: { name }, spec: { size: 1 } });

  it.each([
    [['a'], dump({ status: { conditions } }), ['Relay /a failed']],
    [['a', 'b'], 'NAME   PHASE\nb      Failed', ['Relay /a unknown', 'Relay /b failed']],
    [
      ['a', 'b'],
      dump({ status: { conditions } }),
      ['Relay /a unknown', 'Relay /b unknown', 'Resource /unnamed failed'],
    ],
  ])('completes one of the manifests %j, if only one fits', async (names, part, states) => {
    expect((await judge([...names.map(manifest), part].join('---\n'))).states).toEqual(states);
  });

  it.each([`Events:\n${indented(events)}`, events])('may hold only events', async (text) => {
    const { clusters } = await openCapture(paste(`${manifest('a')}\n${text}`), {});
    expect(clusters.get('paste').agedEvents).toMatchObject([
      { about: { kind: 'Relay' }, row: { message: 'no route' } },
    ]);
  });
});

it.each(['Running', 'Provisioning'])(
  'says that a lone object which is still %s would be stuck by now',
  async (phase) => {
    const metadata = { name: 'nightly', creationTimestamp: '2025-03-04T10:00:00Z' };
    const status = { phase, startTime: metadata.creationTimestamp };
    const text = dump({ apiVersion: 'example.com/v1', kind: 'BackupRun', metadata, status });
    const settings = { profiles: new ProfileSet([]), rules: {} };
    const [{ engine, batches }] = (await judgeCapture(paste(text), { settings })).clusters;
    expect(engine.judged()[0].verdict).toMatchObject({
      findings: [],
      pending: [{ rule: 'stuck-progress' }],
    });
    expect(batches.at(-1).status.warnings[0]).toMatch(/^The input does not say when it was taken/);
  },
);

describe('a bug report', () => {
  const STREAM = `apiVersion: flow.example.org/v1
kind: Stream
metadata: {name: orders, namespace: shop, creationTimestamp: "2026-05-04T08:00:00Z"}
status:
  conditions:
  - {type: Ready, status: "True", lastTransitionTime: "2026-05-04T08:00:05Z"}`;
  const errorAt = (minute) =>
    `E0504 09:${minute}:00.000000       1 sync_loop.go:88] failed to sync stream "shop/orders": bad *duration*`;
  const BLOCKS = [
    (text) => `\`\`\`yaml\n${text}\n \`\`\``,
    (text) => `\`\`\`${text}\`\`\`\n\`\`\``,
    (text) => `1. Run it\n\n${`~~~\n${text}\n~~~`.replace(/^/gm, '   ')}`,
    (text) => `<details>\n\n\`\`\`\n${text}\n\`\`\`\n\n</details>`,
    (text) => text.replace(/^/gm, '> '),
    (text) => text,
  ];
  const LINES = [
    (line) => `\`${line}\``,
    (line) => `**${line}**`,
    (line) => `> ${line}`,
    (line) => `- It says \`${line}\` again`,
    (line) => `\`\`\`\n${line}\n\`\`\``,
  ];

  it('gives the same finding however its parts are marked up, in either order', async () => {
    const line = fc.constantFrom(...LINES);
    const choices = fc.tuple(fc.constantFrom(...BLOCKS), fc.tuple(line, line, line), fc.boolean());
    const property = fc.asyncProperty(choices, async ([block, marks, logsFirst]) => {
      const logs = marks.map((mark, index) => mark(errorAt(`${index}5`))).join('\n\n');
      const parts = [
        `The stream looks fine:\n\n${block(STREAM)}`,
        `The controller says\n\n${logs}`,
      ];
      const text = (logsFirst ? parts.reverse() : parts).join('\n\n');
      const { resources, warnings } = await judge(text, Date.UTC(2026, 4, 4, 9, 30));
      expect(warnings).toEqual([]);
      expect(resources).toMatchObject([{ verdict: { findings: [{ rule: 'error-logs' }] } }]);
      expect(resources[0].verdict.findings[0].evidence).toContainEqual(
        expect.objectContaining({ count: 3, text: expect.stringContaining('bad *duration*') }),
      );
    });
    await fc.assert(property, { seed: 4, numRuns: 60 });
  });

  it('names the code that it could not read, and not the prose', async () => {
    const text = `So:\n\`\`\`\n${STREAM}\n\`\`\`\nAnd my values:\n\`\`\`\nreplicas = 3\n\`\`\``;
    expect((await judge(text)).warnings).toEqual([expect.stringMatching(/^paste:12: .*left out/)]);
  });

  it('is judged or refused in words, however its lines are shuffled', async () => {
    const lines = [
      ...STREAM.split('\n'),
      ...['```', '> ', '', 'Status:', '  Conditions:', '    Type:  Ready', 'Events:', 'Name:  a'],
      ...[
        'NAME   READY   AGE',
        'a      1/2     5m',
        'a/     True',
        '$ kubectl get a/',
        errorAt(10),
      ],
      ...['[{"type":"Ready","status":"True"}]', 'Warning  Failed  2m    a  b', 'phase: [', 'Kind:'],
    ];
    const text = fc.array(fc.constantFrom(...lines), { maxLength: 20, size: 'max' });
    const property = fc.asyncProperty(text, async (chosen) => {
      await judge(chosen.join('\n')).catch((error) => expect(error).toBeInstanceOf(UserError));
    });
    await fc.assert(property, { seed: 5, numRuns: 300 });
  });
});
