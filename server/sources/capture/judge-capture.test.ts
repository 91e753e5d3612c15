import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { gzipSync } from 'node:zlib';
import { expect, it, onTestFinished } from 'vitest';
import { formatTime } from '@/lib/model/time';
import { ProfileSet } from '@/lib/profiles/profile-set';
import { judgeCapture } from './judge-capture';

function judge(files, options = {}) {
  const inputs = Object.entries(files).map(([name, content]) => ({
    name,
    bytes: Buffer.from(content),
  }));
  return judgeCapture(inputs, {
    settings: { profiles: new ProfileSet([]), rules: {} },
    ...options,
  });
}

const findingsOf = ({ clusters }) =>
  clusters.flatMap(({ engine }) => engine.judged().flatMap(({ verdict }) => verdict.findings));

const RELAY = `apiVersion: example.com/v1
kind: Relay
metadata: {name: orders, namespace: shop, uid: u, creationTimestamp: 2025-03-04T09:00:00Z}
status:
  conditions:
  - {type: Ready, status: True, lastTransitionTime: 2025-03-04T09:01:00Z}
`;
const errorAt = (minute) =>
  `{"level":"error","ts":"2025-03-04T10:${minute}:00Z","msg":"Reconciler error","controllerKind":"Relay","namespace":"shop","name":"orders","error":"no route"}\n`;
const LOG = ['10', '12', '14', '16'].map(errorAt).join('');

function judgeWithLocalLog(bytes) {
  const folder = mkdtempSync(path.join(tmpdir(), 'crosscheck-log-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const file = path.join(folder, 'operator.log');
  writeFileSync(file, bytes);
  return judge({ 'relay.yaml': RELAY }, { localLogs: [{ group: 'example.com', file }] });
}

it('reads a local log that PowerShell saved as UTF-16', async () => {
  const log = `\uFEFF${LOG.replaceAll('no route', 'no route to Zürich')}`;
  const judged = await judgeWithLocalLog(Buffer.from(log, 'utf16le'));
  const [{ rule, evidence }] = findingsOf(judged);
  expect(rule).toBe('error-logs');
  expect(evidence.find(({ source }) => source === 'log').text).toContain('no route to Zürich');
});

it('refuses a local log that is packed, and does not take it for a quiet one', async () => {
  await expect(judgeWithLocalLog(gzipSync(LOG))).rejects.toThrow(/operator.log: it is not text/);
});

it('lays a log on objects that come after it', async () => {
  expect(findingsOf(await judge({ 'a.log': LOG, 'b.yaml': RELAY }))).toMatchObject([
    { rule: 'error-logs' },
  ]);
});

it.each([
  ['the newest evidence', {}, undefined, '10:16:00'],
  [
    'the time that it states',
    { timestamp: '2025-03-04 11:20:00 +0100 CET m=+0.1' },
    undefined,
    '10:20:00',
  ],
  [
    'the time in its name, whatever the zone',
    { 'support-bundle-2025-03-04T15_48_00': RELAY },
    undefined,
    '10:18:00',
  ],
  [
    'the newest evidence, not a printed expiry',
    { expiry: '"2026-03-04T00:00:00Z"' },
    undefined,
    '10:16:00',
  ],
  [
    'the time asked for',
    { timestamp: '2025-03-04 11:20:00 +0100 CET m=+0.1' },
    Date.UTC(2025, 2, 4, 10),
    '10:00:00',
  ],
])('is judged as of %s', async (_, more, at, expected) => {
  const judged = await judge({ 'a.log': LOG, 'b.yaml': RELAY, ...more }, { at });
  expect(formatTime(judged.at)).toBe(`2025-03-04T${expected}Z`);
});

it('counts the ages of events back from its time', async () => {
  const table =
    'LAST SEEN  TYPE  REASON  OBJECT  MESSAGE\n30s (x9 over 20m)  Warning  SyncFailed  Relay/orders  no route\n';
  const findings = findingsOf(
    await judge({ paste: RELAY + table }, { at: Date.UTC(2025, 2, 4, 10) }),
  );
  expect(findings).toMatchObject([{ rule: 'warning-events' }]);
  expect(findings[0].evidence).toContainEqual(
    expect.objectContaining({ source: 'event', at: Date.UTC(2025, 2, 4, 9, 59, 30) }),
  );
});

it.each([
  [[], []],
  [['cronjobs.batch'], ['CronJob']],
  [['apps'], ['Deployment']],
])('judges only the built-in kinds that %j selects', async (select, kinds) => {
  const objects =
    'apiVersion: batch/v1\nkind: CronJob\nmetadata: {name: a}\n---\napiVersion: apps/v1\nkind: Deployment\nmetadata: {name: a}';
  const { clusters } = await judge(
    { objects },
    { cluster: { selection: { select, exclude: [] } } },
  );
  expect(clusters[0].engine.judged().map(({ key }) => key.kind)).toEqual(kinds);
});

it('refuses a capture that was cut short before its first resource', async () => {
  const pod = '- {apiVersion: v1, kind: Pod, metadata: {name: a}}';
  const cut = `apiVersion: v1\nitems:\n${pod}\n- apiVersion: example.com/v1\n  kind: Rel`;
  await expect(judge({ cut })).rejects.toThrow(/no custom resource[^]+cut short/);
});

it.each([
  ['', ['failed'], []],
  [
    '[{"op":"add","path":"/metadata/annotations","value":{"crust-gather.io/deleted":"2025-03-04T10:00:00Z"}}]',
    [],
    [],
  ],
  ['[{"op":"replace","path":"/status/con', ['failed'], [expect.stringContaining('orders.patch:2')]],
])(
  'judges a crust-gather recording on its last state, after %j',
  async (more, states, expected) => {
    const failed = '{"type":"Ready","status":"False","reason":"Failed"}';
    const { clusters, warnings } = await judge({
      'namespaces/shop/example.com-v1/relay/orders.patch': `[{"op":"replace","path":"/status/conditions/0","value":${failed}}]\n${more}`,
      'namespaces/shop/example.com-v1/relay/orders.yaml': RELAY.replace(
        'uid: u',
        'uid: u, resourceVersion: "5"',
      ),
    });
    expect(clusters[0].engine.judged().map(({ verdict }) => verdict.reported)).toEqual(states);
    expect(warnings).toEqual(expected);
  },
);

it('has a key that follows its content, and not its packing', async () => {
  const keyOf = async (files) => (await judge(files)).clusters[0].identity.key;
  expect(await keyOf({ 'b.gz': gzipSync(RELAY) })).toBe(await keyOf({ a: RELAY }));
  expect(await keyOf({ a: RELAY.replace('uid: u', 'uid: v') })).not.toBe(await keyOf({ a: RELAY }));
});

it('gives each cluster an engine, a key and a last batch that says it is a capture', async () => {
  const { clusters } = await judge({ 'clusters/a/x': RELAY, 'clusters/b/x': RELAY });
  expect(clusters.map(({ identity }) => identity.cluster)).toEqual(['a', 'b']);
  expect(clusters[0].identity.key).not.toBe(clusters[1].identity.key);
  expect(clusters[0].batches.at(-1).status).toMatchObject({ state: 'capture', ready: true });
});
