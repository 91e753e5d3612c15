import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { writeHtmlFile } from '@/lib/share/html-file/html-file';
import { writeMessage } from '@/lib/share/message';
import { reportOfSnapshot } from '@/lib/share/report';
import { SLACK } from '@/lib/share/slack';
import { temporaryFolder } from '@/server/store/testing/on-both-databases';
import { startCrosscheck } from '../../lab/crosscheck-process';

const OBJECTS = `
apiVersion: shop.example.com/v1
kind: Release
metadata: {name: cart, namespace: shop, uid: a, creationTimestamp: "2026-03-01T10:00:00Z"}
spec:
  passwordSecretRef: {name: keep-login}
  values: |
    image: {tag: KEEP-2.4}
    env: [{name: DB_PASSWORD, value: CANARY1}]
  script: connect admin:CANARY2
status:
  conditions:
    - type: Ready
      status: "True"
      message: cloned https://CANARY3@git.example.com/keep-repo
      lastTransitionTime: "2026-03-01T10:00:00Z"
---
apiVersion: v1
kind: Event
metadata: {name: cart.1, namespace: shop}
involvedObject: {apiVersion: shop.example.com/v1, kind: Release, name: cart, namespace: shop, uid: a}
type: Warning
reason: UpgradeFailed
count: 30
firstTimestamp: "2026-03-01T10:10:00Z"
lastTimestamp: "2026-03-01T11:00:00Z"
message: 'keep-event: core.EnvVar{Name:"API_TOKEN", Value:"CANARY4"}'
`;
const LOG = JSON.stringify({
  level: 'error',
  ts: '2026-03-01T10:59:00Z',
  msg: 'Reconciler error',
  controllerGroup: 'shop.example.com',
  controllerKind: 'Release',
  namespace: 'shop',
  name: 'cart',
  error: 'keep-log: map[X-Api-Key:[CANARY5]]',
});

it('stores, serves and shares no credential, and keeps what stands beside it', async () => {
  const [capture, data] = [temporaryFolder(), temporaryFolder()];
  writeFileSync(path.join(capture, 'objects.yaml'), OBJECTS);
  writeFileSync(path.join(capture, 'operator.log'), `${LOG}\n`);
  const web = await startCrosscheck(['open', capture, '--data-dir', data]);
  onTestFinished(() => web.stop());
  await web.ready();

  const [{ id }] = (await web.get('resources')).resources;
  const frozen = await web.send('POST', 'snapshots', { subject: { type: 'resource', id } });
  const report = reportOfSnapshot(await frozen.json());
  const parts = ['', '/timeline', '/activity', '/object'];
  const answers = await Promise.all(parts.map((part) => web.get(`resources/${id}${part}`)));
  const files = readdirSync(data, { recursive: true }).filter((name) => /\.db(-wal)?$/.test(name));
  const outputs = {
    database: files.map((name) => readFileSync(path.join(data, name), 'latin1')).join(),
    api: JSON.stringify(answers),
    export: await (await web.send('GET', 'export')).text(),
    html: writeHtmlFile(report, web.url),
  };
  for (const [name, text] of Object.entries(outputs)) {
    expect(text.match(/CANARY\d/g), name).toBeNull();
    for (const kept of ['keep-login', 'KEEP-2.4', 'keep-repo', 'keep-event', 'keep-log:']) {
      expect(text.includes(kept), `${kept} in ${name}`).toBe(true);
    }
  }
  const message = writeMessage(SLACK, report, web.url);
  expect(message).toContain('[redacted]');
  expect(message).not.toContain('CANARY');
});
