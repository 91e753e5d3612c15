import { readFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { COMMAND_LEFT_OUT } from '@/lib/export/harmless-command';
import { resolveConfig } from '@/server/config/config';
import { judgeCapture } from './judge-capture';

const TEXT = readFileSync(
  new URL('../../export/fixtures/version-1.jsonl', import.meta.url),
  'utf8',
);
const LINES = TEXT.trimEnd().split('\n');
const { settings } = await resolveConfig({});

const read = (content, options) =>
  judgeCapture([{ name: 'saved', bytes: Buffer.from(content) }], { settings, ...options });
const changesOf = ({ restored }) => restored[0].batches[0].resources;

it('reads version 1', async () => {
  const { at, restored, warnings } = await read(TEXT);
  expect([new Date(at).toISOString(), warnings]).toEqual(['2026-03-01T12:00:00.000Z', []]);
  expect(restored[0].resources).toMatchObject([
    {
      cluster: 'prod',
      key: { name: 'orders' },
      verdict: { findings: [{ rule: 'missing-reference', evidence: [{ count: 19 }] }] },
    },
  ]);
});

it.each([
  ['compressed', gzipSync(TEXT)],
  ['in UTF-16 with CRLF', Buffer.from(`\uFEFF${TEXT.replaceAll('\n', '\r\n')}`, 'utf16le')],
  ['appended to itself', TEXT + TEXT],
  ['with fields of a later release', TEXT.replaceAll('{"type":"re', '{"later":1,"type":"re')],
])('reads it %s', async (_, content) => {
  expect(await read(content)).toEqual(await read(TEXT));
});

it('refuses a newer version, and another time', async () => {
  await expect(read(TEXT.replace('"version":1', '"version":2'))).rejects.toThrow(
    'saved is an export of version 2, and this Crosscheck reads up to version 1',
  );
  await expect(read(TEXT, { at: Date.now() })).rejects.toThrow('--at');
});

it('applies the selection', async () => {
  const count = async (cluster) => changesOf(await read(TEXT, { cluster })).length;
  expect(await count({ namespaces: ['shop'], selector: 'team=checkout' })).toBe(2);
  expect(await count({ namespaces: ['other'] })).toBe(0);
  expect(await count({ selector: 'team=other' })).toBe(0);
  expect(await count({ selection: { select: [], exclude: ['relays.example.com'] } })).toBe(0);
});

it('keeps the newest revision of a file that is cut short, and says so', async () => {
  const capture = await read(LINES.slice(0, 5).join('\n'));
  expect(capture.warnings).toEqual([expect.stringContaining('cut short')]);
  expect(changesOf(capture)).toMatchObject([{ revisions: [{ restored: { number: 8 } }] }]);
});

it('names the line and field that are broken, and reads the rest', async () => {
  const capture = await read(TEXT.replace('"critical"', '"dire"'));
  expect(capture.warnings[0]).toMatch(/^saved:4: left out: findings.1.finding.severity/);
  expect(changesOf(capture)).toMatchObject([{ key: { name: 'refunds' } }]);
});

it('redacts again, and leaves out a command that writes', async () => {
  const leak = 'amqp://app:planted-value@broker';
  const content = TEXT.replace(/cannot read the address|the broker is slow|waiting for/g, leak)
    .replaceAll('"prefetch"', '"password":"planted-value","prefetch"')
    .replace('get secrets orders-uri', 'delete secrets orders-uri');
  const { restored, warnings } = await read(content);
  expect(warnings).toEqual([]);
  expect(JSON.stringify(restored)).toContain('@broker');
  expect(JSON.stringify(restored)).not.toContain('planted-value');
  expect(restored[0].resources[0].verdict.findings[0].command).toBe(COMMAND_LEFT_OUT);
});

it('leaves out an object that nests without end', async () => {
  const deep = `"managedFields":[{"a":${'['.repeat(50_000)}${']'.repeat(50_000)}}],"uid":"uid-refunds","g`;
  const capture = await read(TEXT.replace('"uid":"uid-refunds","g', deep));
  expect(capture.warnings[0]).toContain('body: expected a Kubernetes object');
});

it('meets any value in any field with a result or a clear refusal', async () => {
  const scalars = [...TEXT.matchAll(/(?<=":)(?:"[^"]*"|\d+|true|false|null)/g)];
  const property = fc.asyncProperty(fc.constantFrom(...scalars), fc.json(), async (field, json) => {
    const content = TEXT.slice(0, field.index) + json + TEXT.slice(field.index + field[0].length);
    const outcome = await read(content).catch((error) => error);
    if (outcome instanceof Error) expect(outcome.name).toBe('UserError');
    else expect(outcome.restored.length + outcome.clusters.length).toBeGreaterThan(0);
  });
  await fc.assert(property, { seed: 5, numRuns: 200 });
});

it('knows an export whose keys were sorted, and one that was pasted in a fence', async () => {
  const sorted = JSON.stringify(Object.fromEntries(Object.entries(JSON.parse(LINES[0])).sort()));
  const names = ({ restored }) => restored[0].resources.map(({ key }) => key.name);
  expect(names(await read([sorted, ...LINES.slice(1)].join('\n')))).toEqual(['orders']);
  expect(names(await read(['```json', ...LINES, '```'].join('\n')))).toEqual(['orders']);
});
