import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { afterAll, expect, it } from 'vitest';
import { DAY, HOUR } from '@/lib/model/time';
import { parseBytes } from '@/lib/text/bytes';
import { resolveConfig } from './config';

const folder = mkdtempSync(path.join(tmpdir(), 'crosscheck-config-'));
afterAll(() => rmSync(folder, { recursive: true }));

function write(name, text) {
  writeFileSync(path.join(folder, name), text);
  return path.join(folder, name);
}

write(
  'widgets.yaml',
  'version: 1\nname: widgets\nkinds: [{ match: { group: widgets.test }, status: { none: true } }]',
);
const config = write(
  'config.yaml',
  `version: 1
clusters: [{ context: arn-1, name: prod }, { context: staging }]
select: [widgets.test]
profiles: [widgets.yaml]
rules: { flapping: { enabled: false } }
mutes: [{ rule: silent-status, kind: Widget, reason: never has one }]
retention: { maxAge: 2d, maxSize: 10MB }
`,
);

it('keeps 14 days and 1 GiB by default', async () => {
  expect((await resolveConfig({})).retention).toEqual({ maxAge: 14 * DAY, maxBytes: 2 ** 30 });
});

it('reads the file, with profiles beside it', async () => {
  const { cluster, settings, mutes, retention } = await resolveConfig({ config });
  expect(cluster).toMatchObject({
    contexts: ['arn-1', 'staging'],
    clusterNames: ['prod', 'staging'],
    selection: { select: ['widgets.test'], exclude: [] },
  });
  expect(settings.profiles.forKind({ group: 'widgets.test', kind: 'W' }).status.none).toBe(true);
  expect(settings.rules).toEqual({ flapping: { enabled: false } });
  expect(mutes).toMatchObject([{ rule: 'silent-status' }]);
  expect(retention).toEqual({ maxAge: 2 * DAY, maxBytes: 10_000_000 });
});

it('reads a file that was copied from a web page, or says what is wrong with it', async () => {
  const read = (text) => resolveConfig({ config: write('copied.yaml', text) });
  const { retention } = await read('version:\u00A01\nretention:\n\u00A0\u00A0maxAge: 2d\n');
  expect(retention.maxAge).toBe(2 * DAY);
  await expect(read('```yaml\nversion: 1\n```\n')).rejects.toThrow('Markdown fence');
  await expect(read(Buffer.from('\uFEFFversion: 1', 'utf16le'))).rejects.toThrow('UTF-16');
});

it("lets flags win, and keeps the file's name for a context", async () => {
  const resolved = await resolveConfig({
    config,
    context: ['arn-1'],
    select: ['x.io'],
    retention: HOUR,
  });
  expect(resolved.cluster).toMatchObject({
    clusterNames: ['prod'],
    selection: { select: ['x.io'] },
  });
  expect(resolved.retention.maxAge).toBe(HOUR);
});

it('refuses names that cannot be told apart or placed', async () => {
  await expect(resolveConfig({ context: ['a', 'b'], clusterName: ['b'] })).rejects.toThrow(
    /named b/,
  );
  await expect(resolveConfig({ clusterName: ['a', 'b'] })).rejects.toThrow(/--cluster-name/);
});

it.each([
  ['version: 2', /bad\.yaml:1.*version/s],
  ['version: 1\nselekt: []', /bad\.yaml:2.*selekt/s],
  ['version: 1\nretention:\n  maxAge: soon', /bad\.yaml:3.*duration/s],
])('names the line of a fault in %j', async (text, message) => {
  await expect(resolveConfig({ config: write('bad.yaml', text) })).rejects.toThrow(message);
});

it.each([
  ['1024', 1024],
  ['1.5 MB', 1_500_000],
  ['1Gi', 2 ** 30],
  ['2gib', 2 ** 31],
  ['big', undefined],
  ['-1MB', undefined],
])('reads the size %s', (text, bytes) => {
  expect(parseBytes(text)).toBe(bytes);
});

it.each([
  ['javascript:alert(1)', 'expected an http or https URL'],
  ['https://logs.example/{{nmae}}', '{{nmae}} is not a placeholder'],
])('refuses the link %s', async (url, why) => {
  const file = write('links.yaml', `version: 1\nlinks:\n  - name: Logs\n    url: '${url}'`);
  await expect(resolveConfig({ config: file })).rejects.toThrow(`:4: links[0].url: ${why}`);
});
