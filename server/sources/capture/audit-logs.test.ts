import { gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { dump } from 'js-yaml';
import { describe, expect, it } from 'vitest';
import { auditEntriesIn } from '@/lib/capture/audit/audit-entries';
import { AuditLog } from '@/lib/capture/audit/audit-log';
import { ProfileSet } from '@/lib/profiles/profile-set';
import { judgeCapture } from './judge-capture';
import { openCapture } from './open-capture';

const OPERATOR = 'system:serviceaccount:ops:relays';
const timeAt = (second) => new Date(Date.UTC(2026, 4, 4, 9, 0, second)).toISOString();

const relay = (version, fields = {}, metadata = {}) => ({
  apiVersion: 'example.com/v1',
  kind: 'Relay',
  metadata: { name: 'a', namespace: 'shop', uid: 'u', resourceVersion: `${version}`, ...metadata },
  ...fields,
});

function entry(second, verb, user, { code = 200, target = {}, ...rest } = {}) {
  return {
    kind: 'Event',
    apiVersion: 'audit.k8s.io/v1',
    level: 'RequestResponse',
    auditID: `id-${second}`,
    stage: 'ResponseComplete',
    requestURI: '/apis/example.com/v1/namespaces/shop/relays/a',
    verb,
    user: { username: user },
    objectRef: {
      resource: 'relays',
      namespace: 'shop',
      name: 'a',
      apiGroup: 'example.com',
      apiVersion: 'v1',
      ...target,
    },
    responseStatus: { metadata: {}, code },
    stageTimestamp: timeAt(second),
    ...rest,
  };
}

const target = { subresource: 'status' };
const STORY = [
  entry(1, 'create', 'ada', { responseObject: relay(1, { spec: { note: 'a "b", {c}' } }) }),
  entry(2, 'get', 'ben', { responseObject: relay(1) }),
  entry(3, 'update', OPERATOR, { target, code: 409 }),
  entry(4, 'update', OPERATOR, {
    target,
    responseObject: relay(2, { status: { phase: 'Ready' } }),
  }),
  entry(5, 'patch', 'ben'),
  entry(6, 'patch', OPERATOR, { target, code: 403 }),
];
const TOLD = [
  ...['object 1 by ada', `object 2 by ${OPERATOR}`, 'write by ada', `write by ${OPERATOR}`],
  ...['write by ben', `write 403 by ${OPERATOR}`],
];

const line = (value) => JSON.stringify(value);
const lines = (values) => values.map(line).join('\n');
const pretty = (value) => JSON.stringify(value, null, 2);

async function read(...files) {
  const inputs = files.map((text, index) => ({
    name: `audit-${index}.log`,
    bytes: Buffer.from(text),
  }));
  const { clusters, warnings } = await openCapture(inputs, {});
  const sent = [...clusters.values()]
    .flatMap((cluster) => [...cluster.objects(() => 0)])
    .filter(({ type }) => type !== 'kind');
  const told = sent.map(({ type, object, refusal, audit, user = audit?.user }) =>
    [type, object?.metadata.resourceVersion ?? refusal?.code, user && `by ${user}`]
      .filter(Boolean)
      .join(' '),
  );
  return { sent, told, warnings: [...warnings] };
}

function asGke({ auditID, verb, user, objectRef, responseStatus, responseObject, stageTimestamp }) {
  const part = objectRef.subresource ? `/${objectRef.subresource}` : '';
  const protoPayload = {
    authenticationInfo: { principalEmail: user.username },
    methodName: `com.example.v1.relays${part.replace('/', '.')}.${verb}`,
    resourceName: `example.com/v1/namespaces/shop/relays/a${part}`,
    response: responseObject && { '@type': 'example.com/v1.Relay', ...responseObject },
    serviceName: 'k8s.io',
    status: { code: { 403: 7, 409: 10 }[responseStatus.code] },
  };
  return JSON.parse(line({ insertId: auditID, protoPayload, timestamp: stageTimestamp }));
}

const asAksRow = (event) => ({
  AuditId: event.auditID,
  Stage: event.stage,
  RequestUri: event.requestURI,
  Verb: event.verb,
  User: line(event.user),
  ObjectRef: line(event.objectRef),
  ResponseStatus: event.responseStatus,
  ResponseObject: line(event.responseObject) ?? 'skipped-too-big-size-object',
  StageReceivedTime: event.stageTimestamp,
});
const asAksRecord = (event) => ({ category: 'kube-audit', properties: { log: line(event) } });
const asLogEvent = (event) => ({ timestamp: 1, message: line(event) });

const FORMS = {
  'the log file': lines,
  'a compressed file': (all) => gzipSync(lines(all)),
  "a webhook's batch": (items) => line({ kind: 'EventList', apiVersion: 'audit.k8s.io/v1', items }),
  'what jq prints': (all) => all.map(pretty).join('\n'),
  "lines after a node's name": (all) => all.map((one) => `master-0 ${line(one)}`).join('\n'),
  'an export from CloudWatch to S3': (all) =>
    all.map((one) => `${timeAt(0)} ${line(one)}`).join('\n'),
  'aws logs filter-log-events': (all) => pretty({ events: all.map(asLogEvent), nextToken: 'x' }),
  'a CloudWatch subscription': (all) =>
    all.map((one) => line({ logEvents: [asLogEvent(one)] })).join(''),
  'aws logs get-query-results': (all) =>
    pretty({ results: all.map((one) => [{ field: '@message', value: line(one) }]) }),
  'CSV from Logs Insights': (all) =>
    [
      '@timestamp,@message',
      ...all.map((one) => `2026-05-04 09:00:00.000,"${line(one).replaceAll('"', '""')}"`),
    ].join('\n'),
  'gcloud logging read': (all) =>
    all
      .toReversed()
      .map((one) => `---\n${dump(asGke(one))}`)
      .join(''),
  'gcloud logging read in JSON': (all) => pretty(all.toReversed().map(asGke)),
  'a Cloud Storage sink': (all) => lines(all.map(asGke)),
  'an Azure storage account': (all) => lines(all.map(asAksRecord)),
  'Azure Event Hubs': (all) => line({ records: all.map(asAksRecord) }),
  'the AzureDiagnostics table': (all) => pretty(all.map((one) => ({ log_s: line(one) }))),
  'the AKSAudit table': (all) => pretty(all.map(asAksRow)),
};

describe.each(Object.keys(FORMS))('%s', (form) => {
  const reads = Array.from({ length: 800 }, (_, index) => entry(10 + index, 'list', 'ben'));

  it.each([[[]], [reads]])('tells the same story, short or long', async (more) => {
    const { told, warnings } = await read(FORMS[form]([...STORY, ...more]));
    expect(told).toEqual(TOLD);
    expect(warnings).toEqual([
      expect.stringMatching(/2 writes at the RequestResponse.+1 write at the Metadata/),
    ]);
  });
});

it('tells the same story from rotated files, in any order and with repeats', async () => {
  const some = fc.shuffledSubarray(STORY, { minLength: 1 });
  const all = fc.shuffledSubarray(STORY, { minLength: STORY.length });
  const property = fc.asyncProperty(
    some,
    all,
    fc.integer({ min: 1, max: 5 }),
    async (again, shuffled, cut) => {
      const files = [again, shuffled.slice(0, cut), shuffled.slice(cut)];
      expect((await read(...files.map(lines))).told).toEqual(TOLD);
    },
  );
  await fc.assert(property, { seed: 1, numRuns: 50 });
});

it('names the impersonated user, and passes over dry runs and requests not yet answered', async () => {
  const { told } = await read(
    lines([
      { ...STORY[0], impersonatedUser: { username: 'eve' } },
      entry(2, 'patch', 'ada', { requestURI: '/a?dryRun=All', responseObject: relay(2) }),
      entry(3, 'delete', 'ada', { stage: 'RequestReceived' }),
    ]),
  );
  expect(told).toEqual(['object 1 by eve', 'write by eve']);
});

it('rebuilds an object from requests alone', async () => {
  const { sent } = await read(
    lines([
      entry(1, 'create', 'ada', { requestObject: relay(0, { spec: { size: 1, suspend: true } }) }),
      entry(2, 'patch', 'ben', { requestObject: { spec: { suspend: null } } }),
      entry(3, 'patch', 'ada', {
        requestObject: [{ op: 'replace', path: '/spec/size', value: 2 }],
      }),
    ]),
  );
  expect(
    sent
      .slice(0, 3)
      .map(({ object, audit }) => [object.metadata.generation, object.spec, audit.user]),
  ).toEqual([
    [1, { size: 1, suspend: true }, 'ada'],
    [2, { size: 1 }, 'ben'],
    [3, { size: 2 }, 'ada'],
  ]);
});

it('gives writers and deletions with no bodies, and says that the status is unknown', async () => {
  const { told, sent } = await read(lines([entry(1, 'create', 'ada'), entry(2, 'delete', 'ben')]));
  expect(told).toEqual(['object by ada', 'write by ada', 'write by ben', 'gone']);
  expect(sent[0]).toMatchObject({ object: { kind: 'Relay' }, unchecked: [{ what: 'status' }] });
});

it('puts a dump before or after the log, by its version', async () => {
  const { told } = await read(pretty(relay(3)), lines(STORY.slice(3, 4)), pretty(relay(1)));
  expect(told).toEqual(['object 1', `object 2 by ${OPERATOR}`, 'object 3', `write by ${OPERATOR}`]);
});

it("holds none of a Secret's values", () => {
  const log = new AuditLog();
  const metadata = { name: 's', annotations: { applied: 'CANARY' } };
  const secret = { apiVersion: 'v1', kind: 'Secret', metadata, stringData: { uri: 'CANARY' } };
  const target = { resource: 'secrets', apiGroup: '' };
  const bodies = [
    { requestObject: secret },
    { responseObject: secret },
    { requestObject: ['CANARY'] },
  ];
  const entries = bodies.map((body, n) =>
    entry(n, n ? 'patch' : 'create', 'ada', { target, ...body }),
  );
  for (const each of auditEntriesIn(entries)) log.add(each);
  expect(line([...log.names])).toContain('uri');
  expect(line([...log.names])).not.toContain('CANARY');
});

it('stays within its limit at the cost of the noisiest, and keeps their last state', () => {
  const log = new AuditLog(50_000);
  const quiet = [1, 2, 3].map((n) => entry(n, 'patch', 'ada', { target: { name: 'quiet' } }));
  const refused = Array.from({ length: 3000 }, (_, n) =>
    entry(10 + n, 'patch', OPERATOR, { target, code: 409 }),
  );
  for (const each of auditEntriesIn([...quiet, STORY[0], ...refused])) log.add(each);
  const [calm, noisy] = log.names.values();
  expect(calm.writes).toHaveLength(3);
  expect(noisy.isCut).toBe(true);
  expect(noisy.writes.length).toBeLessThanOrEqual(200);
  expect(noisy.writes[0].body).toContain('note');
});

it('keeps the entries before a cut, and names the line', async () => {
  const { told, warnings } = await read(lines(STORY).slice(0, -60));
  expect(told).toEqual(TOLD.slice(0, -1));
  expect(warnings[0]).toBe('audit-0.log:6: the JSON is cut short');
});

it('never throws, whatever a field holds', async () => {
  const fields = ['verb', 'user', 'objectRef', 'responseStatus', 'requestObject', 'responseObject'];
  const odd = fc.oneof(fc.jsonValue({ maxDepth: 2 }), fc.constant([{ op: 'move' }]));
  const change = fc.tuple(fc.constantFrom(...STORY), fc.constantFrom(...fields), odd);
  const property = fc.asyncProperty(fc.array(change), async (changes) => {
    const broken = changes.map(([one, field, value], n) => ({
      ...one,
      auditID: `${n}`,
      [field]: value,
    }));
    expect((await read(lines([...STORY, ...broken]))).told[0]).toBe(TOLD[0]);
  });
  await fc.assert(property, { seed: 2, numRuns: 150 });
});

describe('the verdict', () => {
  async function judge(entries) {
    const settings = { profiles: new ProfileSet([]), rules: {} };
    const bytes = Buffer.from(lines([...entries, entry(1200, 'list', 'ben')]));
    const [{ engine, batches }] = (await judgeCapture([{ name: 'audit.log', bytes }], { settings }))
      .clusters;
    const [{ verdict }] = engine.judged();
    const found = verdict.findings.map(({ rule, severity }) => `${severity} ${rule}`);
    return { found, verdict, changes: batches.flatMap(({ resources }) => resources) };
  }

  const born = { creationTimestamp: timeAt(1) };
  const created = entry(1, 'create', 'ada', { responseObject: relay(1, {}, born) });
  const ready = (second, user, userAgent) =>
    entry(second, 'update', user, {
      target,
      userAgent,
      responseObject: relay(second, { status: { phase: 'Ready' } }, born),
    });
  const refused = (code) => entry(9, 'update', OPERATOR, { target, code });
  const turns = (other) =>
    [2, 100, 200, 300, 400].map((at, n) =>
      n % 2 ? ready(at, 'b', other) : ready(at, 'a', 'relays/v1'),
    );

  it.each([
    ['a lost first status', [created, refused(409)], ['warning silent-status']],
    ['a conflict that was retried', [created, refused(409), ready(10, OPERATOR)], []],
    ['a conflict over a status that is there', [created, ready(2, OPERATOR), refused(409)], []],
    [
      'a forbidden status',
      [created, ready(2, OPERATOR), refused(403)],
      ['critical controller-down'],
    ],
    [
      'an invalid status, with no bodies',
      [entry(1, 'create', 'ada'), refused(422)],
      ['critical controller-down'],
    ],
    ['one program as two users', turns('relays/v2'), ['critical competing-controllers']],
    ['two programs that share a status', turns('agent/v1'), ['info competing-controllers']],
  ])('on %s', async (_, entries, expected) => {
    expect((await judge(entries)).found).toEqual(expected);
  });

  it('quotes the refusal, for those who may read the audit log', async () => {
    const { verdict } = await judge([created, refused(409)]);
    expect(verdict.findings[0].summary).not.toContain(OPERATOR);
    expect(verdict.findings[0].evidence.at(-1)).toMatchObject({
      text: `${OPERATOR} tried to update its status, and was refused with 409`,
      needs: { group: 'audit.k8s.io' },
    });
  });

  it.each(['first', 'last', 'with no body', 'nowhere'])(
    'misses a deleted Secret whose creation is logged %s',
    async (how) => {
      const target = { resource: 'secrets', name: 'login', apiGroup: undefined };
      const metadata = { name: 'login', namespace: 'shop', uid: 's' };
      const responseObject = { apiVersion: 'v1', kind: 'Secret', metadata };
      const made = entry(2, 'create', 'ada', { target, responseObject });
      const fields = { spec: { secretRef: { name: 'login' } }, status: { phase: 'Ready' } };
      const user = entry(1, 'create', 'ada', { responseObject: relay(1, fields, born) });
      const story = {
        first: [made, user],
        last: [user, made],
        'with no body': [{ ...made, responseObject: undefined }, user],
        nowhere: [user],
      }[how];
      story.push(entry(60, 'delete', 'ben', { target }));
      expect((await judge(story)).verdict.findings).toMatchObject([
        { rule: 'missing-reference', since: Date.parse(timeAt(60)) },
      ]);

      const again = { ...responseObject, metadata: { ...metadata, uid: 't' } };
      story.push(entry(70, 'create', 'ben', { target, responseObject: again }));
      expect((await judge(story)).found).toEqual([]);
    },
  );

  it('keeps brackets out of a program’s name, so that its user can be told from it', async () => {
    const edit = { userAgent: 'sync (v2)', responseObject: relay(2, { spec: {} }) };
    const { changes } = await judge([STORY[0], entry(2, 'patch', 'ben', edit)]);
    expect(changes[0].revisions[1].writer.name).toBe('ben (sync v2)');
  });

  it('names who removed a field', async () => {
    const requestURI = '/a?fieldManager=kubectl-edit';
    const removal = entry(2, 'patch', 'ben', {
      requestURI,
      responseObject: relay(2, { spec: {} }),
    });
    const { changes } = await judge([STORY[0], removal]);
    expect(changes[0].revisions.map(({ writer }) => writer)).toEqual([
      { name: 'ada (unknown program)', certainty: 'observed' },
      { name: 'ben (kubectl-edit)', certainty: 'observed' },
    ]);
  });
});
