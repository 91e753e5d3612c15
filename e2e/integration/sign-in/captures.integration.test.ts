import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { RELAY_DUMP, upload } from '../../lab/sample-captures';
import { startCrosscheck } from '../../lab/crosscheck-process';
import { Caller, PROXY } from '../../lab/sign-in/caller';

let folder, crosscheck;

const as = (user) => new Caller(crosscheck.url, { 'x-user': user });
const namesFor = async (user) =>
  (await as(user).api('resources?kind=Relay')).resources.map(({ name }) => name).sort();

async function uploadAs(user, name) {
  const dump = RELAY_DUMP.replace('name: parcels,', `name: ${name},`);
  const response = await upload(crosscheck, 'dump.yaml', dump, { 'x-user': user });
  return (await response.json()).sources[0].key;
}

beforeAll(async () => {
  folder = mkdtempSync(path.join(tmpdir(), 'crosscheck-sign-in-'));
  const [dump, config] = [path.join(folder, 'dump.yaml'), path.join(folder, 'config.yaml')];
  writeFileSync(dump, RELAY_DUMP);
  const auth = { proxy: PROXY, admins: { users: ['boss'] } };
  writeFileSync(config, JSON.stringify({ version: 1, auth }));
  crosscheck = await startCrosscheck(['open', dump, '--config', config]);
  await crosscheck.ready();
});

afterAll(async () => {
  await crosscheck?.stop();
  rmSync(folder, { recursive: true });
});

it('shows what was opened, and takes uploads, only after sign-in', async () => {
  expect(await namesFor('ana')).toEqual(['parcels']);
  expect(await new Caller(crosscheck.url).status('resources')).toBe(401);
  expect((await upload(crosscheck, 'dump.yaml', RELAY_DUMP)).status).toBe(401);
});

it('keeps an upload to its uploader, except while it is shared', async () => {
  const key = await uploadAs('ana', 'letters');
  const [source, exported] = [`sources/${key}`, `export?source=${key}`];
  expect(await namesFor('ana')).toEqual(['letters', 'parcels']);
  expect(await namesFor('bo')).toEqual(['parcels']);
  expect(await as('bo').api('captures')).toMatchObject({ sources: [] });
  expect(await as('bo').status(exported)).toBe(404);
  expect(await as('bo').status(`${source}/shared`, 'PUT')).toBe(404);

  expect(await as('ana').status(`${source}/shared`, 'PUT')).toBe(204);
  expect(await namesFor('bo')).toEqual(['letters', 'parcels']);
  expect(await as('bo').status(exported)).toBe(200);
  expect(await as('bo').status(source, 'DELETE')).toBe(404);

  expect(await as('ana').status(`${source}/shared`, 'DELETE')).toBe(204);
  expect(await namesFor('bo')).toEqual(['parcels']);
  expect(await as('ana').status(source, 'DELETE')).toBe(204);
});

it('lets an admin free the room of an upload, without opening it', async () => {
  const key = await uploadAs('ana', 'abandoned');
  const boss = as('boss');
  expect(await boss.api('captures')).toMatchObject({
    sources: [{ key, upload: { owner: 'ana' } }],
  });
  expect(JSON.stringify(await boss.api('sources'))).not.toContain(key);
  expect(await namesFor('boss')).toEqual(['parcels']);
  expect(await boss.status(`sources/${key}`, 'DELETE')).toBe(204);
  expect(await as('ana').api('captures')).toMatchObject({ sources: [], used: 0 });
});
