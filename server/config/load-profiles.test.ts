import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { afterEach, beforeEach, expect, test } from 'vitest';
import { readStatus } from '@/lib/status/read-status';
import { UserError } from '@/server/common/user-error';
import { loadProfiles } from './load-profiles';

let folder;
beforeEach(() => {
  folder = mkdtempSync(path.join(tmpdir(), 'profiles-'));
});
afterEach(() => rmSync(folder, { recursive: true }));

function write(name, text) {
  writeFileSync(path.join(folder, name), text);
  return path.join(folder, name);
}

const HEAD = 'version: 1\nname: mine\nkinds:\n  - match: { group: heatoperator.sylva }\n';
const STACK = { group: 'heatoperator.sylva', kind: 'HeatStack' };

test('built-in profiles can be left out', async () => {
  expect((await loadProfiles({ paths: [], builtIn: true })).forKind(STACK).identity).toBe(
    'status.stackID',
  );
  expect((await loadProfiles({ paths: [], builtIn: false })).forKind(STACK)).toEqual({});
});

test("a folder's YAML files are read by name, and win over the built-in ones", async () => {
  write('b.yml', `${HEAD}    identity: status.second`);
  write('a.yaml', `${HEAD}    identity: status.first`);
  write('.hidden.yaml', '[');
  write('notes.txt', '[');
  const profile = (await loadProfiles({ paths: [folder], builtIn: true })).forKind(STACK);
  expect(profile.identity).toBe('status.second');
  expect(profile.phrases.suspended).toHaveLength(1);
});

test("a pool's Namespace is adopted, and read from its annotation", async () => {
  const profiles = await loadProfiles({ paths: [], builtIn: true });
  const labels = { 'operator-ns': 'true' };
  const metadata = { name: 'n', labels, annotations: { 'env-status': 'creating' } };
  const object = { apiVersion: 'v1', kind: 'Namespace', metadata, status: { phase: 'Active' } };
  expect(profiles.adopts(object)).toBe(true);
  expect(profiles.adopts({ ...object, metadata: { name: 'n' } })).toBe(false);
  expect(readStatus(object, profiles.for(object)).state).toBe('progressing');
});

test.each([
  [
    'an unknown key',
    `${HEAD}    identity: a\n    statos:\n      none: true`,
    ':6: kinds[0]: Unrecognized key: "statos"',
  ],
  [
    'a bad value',
    `${HEAD}    rules:\n      flapping:\n        grace: soon`,
    ':7: kinds[0].rules.flapping.grace: expected a duration',
  ],
  [
    'labelled releases of only some kinds',
    `${HEAD}  - match: { group: a.example, kinds: [B] }\n    helmRelease: { labelled: true }`,
    ':6: kinds[1].helmRelease.labelled: expected an entry that matches a whole group',
  ],
  ['a missing key', `${HEAD}  - identity: a`, ':5: kinds[1].match: '],
  [
    'a bad item',
    `${HEAD}    status:\n      suspend:\n        - a\n        - a..b`,
    ':8: kinds[0].status.suspend[1]: expected a field path',
  ],
  [
    'a bad expression',
    `${HEAD}    status:\n      healthCheckExprs:\n        current: has(status.id)\n        failed: status.phase ==`,
    ':8: kinds[0].status.healthCheckExprs.failed: invalid CEL expression: ',
  ],
  [
    'a misspelt variable',
    `${HEAD}    checks:\n      - message: lag\n        rule: stauts.lag < 60`,
    ':7: kinds[0].checks[0].rule: invalid CEL expression: Unknown variable: stauts.',
  ],
  ['a later version', HEAD.replace('1', '2'), ':1: version: '],
  ['broken YAML', `${HEAD}    identity: a\n    identity: b`, ':6: duplicated mapping key'],
  ['an empty file', '', ':1: version: '],
  ['two documents', `${HEAD}---\n${HEAD}`, ': expected one YAML document, found 2'],
])('%s is reported with its place', async (_, text, expected) => {
  const file = write('mine.yaml', text);
  const loading = loadProfiles({ paths: [file], builtIn: false });
  await expect(loading).rejects.toThrow(UserError);
  await expect(loading).rejects.toThrow(file + expected);
});

test('a path that does not exist is named', async () => {
  const absent = path.join(folder, 'absent');
  await expect(loadProfiles({ paths: [absent], builtIn: false })).rejects.toThrow(
    `Cannot read the profiles at ${absent}`,
  );
});
