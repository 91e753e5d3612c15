import fc from 'fast-check';
import { expect, it } from 'vitest';
import { TextSplitter } from '../text-splitter';

function read(text) {
  const pieces = [];
  const splitter = new TextSplitter({ section: (parse) => pieces.push(...parse()) });
  text.split('\n').forEach((line) => splitter.push(line));
  splitter.end();
  return pieces;
}
const objectsIn = (text) => read(text).flatMap(({ object }) => object ?? []);

const HEAD = `Name:         a
Namespace:    shop
Labels:       team=sales
              tier=
Annotations:  example.com/note: first: second
              example.com/long:
                {"a":1}
API Version:  example.com/v1
Kind:         Widget
`;

it('restores the keys, lists and types of a custom resource', () => {
  const [object] = objectsIn(`${HEAD}Metadata:
  Finalizers:
    example.com/cleanup
  Generation:  2
  Owner References:
    API Version:  example.com/v1
    Kind:         Shop
    Name:         main
  Resource Version:  41
Spec:
  Base URL:  https://example.com
  Dry - Run:  false
  s3Bucket:
    Name:   123
  Version:  1.20
Status:
  Conditions:
    Message:  
    Status:   True
    Type:     Ready
Events:       <none>`);
  expect(object).toEqual({
    apiVersion: 'example.com/v1',
    kind: 'Widget',
    metadata: {
      name: 'a',
      namespace: 'shop',
      labels: { team: 'sales', tier: '' },
      annotations: { 'example.com/note': 'first: second', 'example.com/long': '{"a":1}' },
      finalizers: ['example.com/cleanup'],
      generation: 2,
      ownerReferences: [{ apiVersion: 'example.com/v1', kind: 'Shop', name: 'main' }],
      resourceVersion: '41',
    },
    spec: {
      baseURL: 'https://example.com',
      'dry-run': false,
      s3Bucket: { name: '123' },
      version: '1.20',
    },
    status: { conditions: [{ message: '', status: 'True', type: 'Ready' }] },
  });
});

it('splits conditions that have different keys, and messages with line breaks in them', () => {
  const part = fc.constantFrom(
    'it failed',
    'Error: no route',
    '  at main.go:3',
    '* one: two',
    'caused by:',
  );
  const condition = fc.record(
    {
      lastTransitionTime: fc.constant('2025-03-04T10:00:00Z'),
      message: fc.array(part, { maxLength: 3 }).map((parts) => ['failed:', ...parts].join('\n')),
      observedGeneration: fc.nat(),
      reason: fc.constantFrom('Done', 'Waiting'),
      status: fc.constantFrom('True', 'False'),
      type: fc.constantFrom('Ready', 'Synced'),
    },
    { requiredKeys: ['status', 'type'] },
  );
  const label = (key) => key[0].toUpperCase() + key.slice(1).replace(/[A-Z]/g, ' $&');
  const property = fc.property(fc.array(condition, { minLength: 1 }), (conditions) => {
    const lines = conditions.flatMap((item) =>
      Object.keys(item)
        .sort()
        .map((key) => `    ${label(key)}:  ${item[key]}`),
    );
    const [object] = objectsIn(
      `${HEAD}Status:\n  Conditions:\n${lines.join('\n')}\n  Phase:  Up\nEvents:  <none>`,
    );
    expect(object.status).toEqual({ conditions, phase: 'Up' });
  });
  fc.assert(property, { seed: 6, numRuns: 300 });
});

it.each([
  'image:\n  tag: v2\n',
  'auth:\n  s3:\n    bucket_name: a\n  Mode: fast',
  'apiVersion: v1\nkind: A\n---\napiVersion: v1\nkind: B\n',
  '{\n  "a": [\n    1\n  ]\n}',
  'set -e\nif true; then\n    echo done: yes\nfi\n',
  '[main]\nsize = 1',
  '\nstarts: late',
])('keeps the fields around the multi-line value %j', (value) => {
  const objects = objectsIn(`${HEAD}Spec:
  API Key:  a
  Args:
    -c
    set -e
echo hello
  Helm:
    Values:  ${value}
    Version:  v1
  Patch:  ${value}
  Secret Ref:
    Name:  db
  Values:  ${value}
Status:
  Phase:  Up
Events:  <none>`);
  const text = value.trimEnd();
  expect(objects).toMatchObject([{ status: { phase: 'Up' } }]);
  expect(objects[0].spec).toEqual({
    apiKey: 'a',
    args: ['-c', 'set -e\necho hello'],
    helm: { values: text, version: 'v1' },
    patch: text,
    secretRef: { name: 'db' },
    values: text,
  });
});

it('reads the closing table as events about the object', () => {
  const pieces = read(`${HEAD}Events:
  Type     Reason  Age                 From                  Message
  ----     ------  ----                ----                  -------
  Warning  Failed  24s (x12 over 9h)   widgets, kind=widget  no route after 5m
  Normal   Made    <unknown>           widgets               made`);
  expect(pieces.slice(1)).toEqual([
    {
      type: 'event-row',
      about: { apiVersion: 'example.com/v1', kind: 'Widget', namespace: 'shop', name: 'a' },
      eventType: 'Warning',
      reason: 'Failed',
      reporter: 'widgets, kind=widget',
      message: 'no route after 5m',
      count: 12,
      lastAge: 24_000,
      firstAge: 9 * 3_600_000,
    },
  ]);
});

it("keeps the names of a Secret's and a ConfigMap's keys, and no value", () => {
  const head = (name) =>
    `Name:  ${name}\nNamespace:  shop\nLabels:  <none>\nAnnotations:  <none>\n\n`;
  const secret = `${head('s')}Type:  Opaque\n\nData\n====\nca.crt:  12 bytes\ntoken:   canary\n\n\n`;
  const config = `${head('c')}Data\n====\napp.yaml:\n----\napiVersion: v1\nName: canary\n\nBinaryData\n====\n\nEvents:  <none>\n`;
  const objects = objectsIn(secret + config);
  expect(objects.map(({ kind, data }) => [kind, data])).toEqual([
    ['Secret', { 'ca.crt': '', token: '' }],
    ['ConfigMap', { 'app.yaml': '' }],
  ]);
  expect(JSON.stringify(objects)).not.toContain('canary');
});

it('tells a Pod, a Deployment and a Namespace by their fields', () => {
  const objects = objectsIn(`Name:         op-1
Namespace:    ops
Status:       Running
Controlled By:  ReplicaSet/op
Containers:
  manager:
    Image:          example.com/op:1
    State:          Waiting
      Reason:       CrashLoopBackOff
    Last State:     Terminated
      Finished:     Tue, 04 Mar 2025 11:00:00 +0100
    Ready:          False
    Restart Count:  7
Conditions:
  Type    Status
  Ready   False
Events:   <none>

Name:          op
Namespace:     ops
Selector:      app=op
Replicas:      2 desired | 2 updated | 2 total | 0 available | 2 unavailable
StrategyType:  RollingUpdate
Events:        <none>

Name:         ops
Labels:       <none>
Status:       Active

No resource quota.`);
  const container = {
    restartCount: 7,
    ready: false,
    state: { waiting: { reason: 'CrashLoopBackOff' } },
    lastState: { terminated: { finishedAt: '2025-03-04T10:00:00Z' } },
  };
  expect(objects).toMatchObject([
    {
      kind: 'Pod',
      metadata: { ownerReferences: [{ apiVersion: 'apps/v1', name: 'op' }] },
      status: { conditions: [{ type: 'Ready', status: 'False' }], containerStatuses: [container] },
    },
    {
      kind: 'Deployment',
      spec: { replicas: 2, selector: { matchLabels: { app: 'op' } } },
      status: { availableReplicas: 0 },
    },
    { kind: 'Namespace', status: { phase: 'Active' } },
  ]);
});

it('says so where the kind cannot be told', () => {
  expect(read('Name:  a\nLabels:  <none>\nValue:  3')).toMatchObject([
    { type: 'problem', text: expect.stringContaining('kind of a') },
  ]);
});
