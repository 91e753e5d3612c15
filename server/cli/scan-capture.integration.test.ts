import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { text } from 'node:stream/consumers';
import { afterAll, describe, expect, it } from 'vitest';
import { resourceSchema } from '@/lib/api/resource';
import { RULE_IDS } from '@/lib/model/verdict';
import { packageRoot } from '@/server/common/package-root';

const PROGRAM = path.join(packageRoot, 'bin/crosscheck.js');
const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'crosscheck-scan-'));
afterAll(() => fs.rmSync(folder, { recursive: true }));

function run(objects, ...words) {
  const options = { input: JSON.stringify(objects), encoding: 'utf8', env: {} };
  return spawnSync(process.execPath, [PROGRAM, ...words], options);
}

const scan = (objects, ...flags) => run(objects, 'scan', '-', ...flags);

const SINCE = '2025-03-04T10:00:00Z';
const relay = (name, secret, condition = {}) => ({
  apiVersion: 'example.com/v1',
  kind: 'Relay',
  metadata: { name, namespace: 'shop', uid: name, creationTimestamp: SINCE },
  spec: secret ? { secretRef: { name: secret } } : {},
  status: {
    conditions: [{ type: 'Ready', status: 'True', lastTransitionTime: SINCE, ...condition }],
  },
});
const secret = {
  apiVersion: 'v1',
  kind: 'Secret',
  metadata: { name: 'present', namespace: 'shop' },
};
const lying = [relay('a', 'absent'), relay('b', 'absent'), relay('fine', 'present'), secret];
const failing = (message) => [
  relay('down', undefined, { status: 'False', reason: 'Failed', message }),
];

describe('the report', () => {
  const scanText = (input) =>
    spawnSync(process.execPath, [PROGRAM, 'scan', '-'], { input, encoding: 'utf8', env: {} })
      .stdout;

  it('shows a lone refused write from an audit log with no bodies', () => {
    const where = { resource: 'relays', namespace: 'shop', name: 'a', subresource: 'status' };
    const entry = {
      ...{ apiVersion: 'audit.k8s.io/v1', kind: 'Event', level: 'Metadata', auditID: '1' },
      ...{ stage: 'ResponseComplete', stageTimestamp: SINCE, verb: 'update' },
      requestURI: '/apis/example.com/v1/namespaces/shop/relays/a/status',
      user: { username: 'operator' },
      objectRef: { ...where, apiGroup: 'example.com', apiVersion: 'v1' },
      responseStatus: { code: 409 },
    };
    expect(scanText(JSON.stringify(entry))).toContain(
      'operator tried to update its status, and was refused with 409',
    );
  });

  it('shows the Warning of a paste that has only Events', () => {
    const report = scanText(`Events:
  Type     Reason           Age                From      Message
  ----     ------           ----               ----      -------
  Warning  ProvisionFailed  2m (x120 over 5h)  operator  quota exceeded
`);
    expect(report).toContain('judged as if it were taken now');
    expect(report).toMatch(/no status to check\n.*quota exceeded \(120 times\)/);
  });

  it('draws failures with one cause as a tree, through references and inventories', () => {
    const down = (name, message) =>
      relay(name, undefined, { status: 'False', reason: 'Failed', message });
    const [top, middle] = [
      down('top', 'health check failed'),
      down('middle', 'relay leaf is down'),
    ];
    top.status.inventory = { entries: [{ id: 'shop_middle_example.com_Relay' }] };
    middle.spec = { relayRef: { name: 'leaf' } };
    const objects = [top, middle, down('leaf', 'disk full')];
    const tree =
      /Relay shop\/top: .*\n +└─ Relay shop\/middle: .*\n +└─ Relay shop\/leaf: .*disk full/;
    expect(scan(objects).stdout).toMatch(tree);
    expect(run(objects, 'explain', 'relay/middle', '-').stdout).toMatch(tree);
  });

  it('is JSON of the documented shape, worst first, as of --at', () => {
    const { stdout, stderr } = scan(lying.toReversed(), '--json', '--at', '2025-03-04T10:30:00Z');
    const { at, resources, warnings } = JSON.parse(stdout);
    expect({ at, warnings, stderr }).toEqual({
      at: '2025-03-04T10:30:00Z',
      warnings: [],
      stderr: '',
    });
    expect(resources.map((resource) => resourceSchema.parse(resource).name)).toEqual([
      'a',
      'b',
      'fine',
    ]);
  });

  it('gives whole seconds, and no start that the capture does not tell', () => {
    const { stdout } = scan(lying, '--at', '2025-03-04T10:30:00.250Z');
    expect(stdout).toContain('missing-reference since an unknown time');
    expect(stdout).toContain('as of 2025-03-04T10:30:00Z');
    expect(stdout).not.toContain('.250');
  });

  it('does not pass where the only resource could not be read', () => {
    const { status, stderr } = scan([{ metadata: { name: 'a' } }, secret]);
    expect(status).toBe(2);
    expect(stderr).toMatch(/no custom resource in what could be read\n.*no kind/);
  });

  it('shows findings with one cause once, with the command that confirms them', () => {
    const { stdout } = scan(lying);
    expect(stdout.match(/CRITICAL/g)).toHaveLength(1);
    expect(stdout).toMatch(
      /CRITICAL Secret shop\/absent .*\n {2}Relay shop\/a\n {2}Relay shop\/b\n/,
    );
    expect(stdout).toMatch(/Confirm: kubectl .*absent/);
  });

  it('says first that it is inconclusive, and how to collect what is lacking', () => {
    const { stdout } = scan([relay('a', 'unknown')], '--at', SINCE);
    expect(stdout).toMatch(/^Inconclusive/);
    expect(stdout).toMatch(/\n {2}kubectl .*secret/i);
  });

  it.each([
    ['text', '\uFFFD[2J <b> ` @all \uFFFD'],
    ['markdown', '`` Ready=False (Failed): \uFFFD[2J <b> ` @all \uFFFD ``'],
    ['junit', '\uFFFD[2J &lt;b&gt; ` @all \uFFFD'],
  ])("keeps a cluster's text harmless in %s", (format, expected) => {
    expect(scan(failing('\x1b[2J <b>\n` @all \u202E'), '-o', format).stdout).toContain(expected);
  });

  it('counts the commands that Markdown has no room for', () => {
    const relays = Array.from({ length: 25 }, (_, index) => {
      const one = relay('a', 'unlisted');
      return { ...one, metadata: { ...one.metadata, namespace: `shop-${index}`, uid: `${index}` } };
    });
    const { stdout } = scan(relays, '-o', 'markdown');
    // Each namespace lacks its Secrets and its Events, and one more command finds the controller.
    expect(stdout.match(/^kubectl /gm)).toHaveLength(20);
    expect(stdout).toContain('# and 31 more');
  });

  it('has a JUnit case for each resource, failed where it fails the scan', () => {
    const { stdout } = scan(lying, '-o', 'junit');
    expect(stdout).toContain('tests="3" failures="2"');
    expect(stdout.match(/<testcase .*?<failure/g)).toHaveLength(2);
  });

  it('may be left unread', async () => {
    const child = spawn(process.execPath, [PROGRAM, 'scan', '-', '--json']);
    child.stdout.destroy();
    child.stdin.end(JSON.stringify(lying));
    expect(await Promise.all([text(child.stderr), once(child, 'close')])).toEqual(['', [1, null]]);
  });
});

it.each([['scan'], ['explain', 'relay/a']])("%s keeps a file's name harmless", (...command) => {
  const words = [PROGRAM, ...command, path.join(folder, '\x1b[2Jabsent')];
  const { stderr } = spawnSync(process.execPath, words, { encoding: 'utf8', env: {} });
  expect(stderr).toContain('\uFFFD[2Jabsent');
});

describe('explain', () => {
  const explain = (wanted) => run(lying, 'explain', wanted, '-', '--at', '2025-03-04T10:30:00Z');

  it('shows what was read, and what each rule made of it', () => {
    const { stdout, status } = explain('relays.example.com/a');
    expect(stdout).toContain('spec.secretRef.name → Secret shop/absent');
    expect(stdout).toMatch(
      /missing-reference +FIRES .+\n +This rests on .+\n +Confirm: kubectl .+\n +Next: \w/,
    );
    for (const id of RULE_IDS) expect(stdout).toMatch(new RegExp(`^  ${id} +\\w`, 'm'));
    expect(status).toBe(0);
    expect(explain('relay/fine').stdout).toMatch(/Secret shop\/present .+: present/);
  });

  it('counts the older messages that it does not show', () => {
    const events = [...'abcdefghijk'].map((letter) => ({
      apiVersion: 'v1',
      kind: 'Event',
      metadata: { name: letter, namespace: 'shop' },
      involvedObject: { apiVersion: 'example.com/v1', kind: 'Relay', namespace: 'shop', name: 'a' },
      type: 'Normal',
      reason: `Step${letter}`,
      message: `took step ${letter}`,
      lastTimestamp: SINCE,
    }));
    const { stdout } = run([relay('a'), ...events], 'explain', 'relay/a', '-');
    expect(stdout.match(/took step/g)).toHaveLength(8);
    expect(stdout).toContain('and 3 older');
  });

  it.each([
    ['relay/z', 'Of that kind: Relay shop/a, Relay shop/b and Relay shop/fine.'],
    ['anvil/a', 'no resource is called anvil/a.'],
    ['a', 'expected KIND/NAME'],
  ])('says why %s names nothing', (wanted, reason) => {
    expect(explain(wanted)).toMatchObject({ status: 2, stderr: expect.stringContaining(reason) });
  });
});

describe('the exit code', () => {
  it.each([
    ['a finding', lying, [], 1],
    [
      'a finding outside the selection',
      [...lying, { ...relay('c'), metadata: { name: 'c', namespace: 'lab' } }],
      ['-n', 'lab'],
      0,
    ],
    ['an honest failure', failing('no'), [], 0],
    ['an honest failure, if asked', failing('no'), ['--fail-on', 'critical,failed'], 1],
    ['what is unchecked', [relay('a', 'unknown')], [], 0],
    ['what is unchecked, if asked', [relay('a', 'unknown')], ['--fail-on', 'unchecked'], 1],
  ])('for %s', (_, objects, flags, code) => {
    expect(scan(objects, ...flags).status).toBe(code);
  });

  it('is 2 for a crash, which must not pass for a finding', async () => {
    const crash = `process.stdin.on('newListener', () => setImmediate(() => { throw new Error('bug'); }))`;
    const words = ['--import', `data:text/javascript,${crash}`, PROGRAM, 'scan', '-'];
    const child = spawn(process.execPath, words);
    const [stderr, [code]] = await Promise.all([text(child.stderr), once(child, 'close')]);
    expect({ code, stderr }).toEqual({ code: 2, stderr: expect.stringContaining('Error: bug') });
  });

  it('is 2, with the cause in words, for more than fits in memory', () => {
    const spec = { sizes: Array.from({ length: 5000 }, (_, index) => index) };
    const lines = Array.from({ length: 3000 }, (_, n) =>
      JSON.stringify({ ...relay(`r${n}`), spec }),
    );
    const words = ['--max-old-space-size=64', PROGRAM, 'scan', '-'];
    const { status, stderr } = spawnSync(process.execPath, words, { input: lines.join('\n') });
    expect(String(stderr)).toMatch(/^crosscheck: the capture needs more than the 64 MiB/);
    expect(status).toBe(2);
  });

  it('follows the severity given to --fail-on', () => {
    const stale = relay('a');
    stale.metadata.generation = 2;
    stale.metadata.managedFields = [{ manager: 'kubectl', time: SINCE }];
    stale.status.observedGeneration = 1;
    const codeWith = (severity) =>
      scan([stale], '--at', '2025-03-04T12:00:00Z', '--fail-on', severity).status;
    expect(['critical', 'warning', 'info'].map(codeWith)).toEqual([0, 1, 1]);
  });

  it('is 0 for a muted finding, which is still listed', () => {
    const config = path.join(folder, 'config.yaml');
    fs.writeFileSync(
      config,
      'version: 1\nmutes:\n- {rule: missing-reference, kind: Relay, reason: moving}\n',
    );
    const { status, stdout } = scan(lying, '--json', '--config', config);
    expect(JSON.parse(stdout).resources[0].findings).toMatchObject([
      { mutedBy: { reason: 'moving' } },
    ]);
    expect(status).toBe(0);
  });

  it('says why a mute with a mistyped kind mutes nothing, if its rule has fired', () => {
    const config = path.join(folder, 'mistyped.yaml');
    const mutes = ['missing-reference', 'flapping'].map((rule) => ({
      rule,
      kind: 'Relai',
      reason: 'moving',
    }));
    fs.writeFileSync(config, JSON.stringify({ version: 1, mutes }));
    const { status, stdout } = scan(lying, '--json', '--config', config);
    expect(JSON.parse(stdout).warnings.filter((text) => text.includes('mute'))).toEqual([
      expect.stringMatching(/missing-reference mutes nothing: .*"Relai"/),
    ]);
    expect(status).toBe(1);
  });

  it.each([
    [['--select', 'nothing.example'], 'no resource matches --select nothing.example'],
    [['--selector', 'a in'], 'not a label selector'],
    [['--wait', '1m'], '--wait watches a live cluster'],
    [['--fail-on', 'everything'], 'Expected any of critical'],
    [['no-such-file'], 'cannot read no-such-file: no such file'],
  ])('is 2 with %j', (flags, cause) => {
    const { status, stdout, stderr } = scan(lying, ...flags);
    expect(stderr).toContain(cause);
    expect(stderr).not.toMatch(/^\s+at /m);
    expect({ status, stdout }).toEqual({ status: 2, stdout: '' });
  });
});
