import { expect, test } from 'vitest';
import { ProfileSet } from './profile-set';
import { profileSchema } from './schema';

const group = 'mill.example';
const setOf = (...profiles) =>
  new ProfileSet(profiles.map((kinds) => profileSchema.parse({ version: 1, name: 'p', kinds })));
const loom = (labels?) => ({
  apiVersion: `${group}/v1`,
  kind: 'Loom',
  metadata: { name: 'a', labels },
});

test('a kind that nothing matches has an empty profile', () => {
  const profiles = setOf([
    { match: { group, kinds: ['Spindle'] }, identity: 'status.id' },
    { match: { group: 'other.example' }, identity: 'status.id' },
  ]);
  expect(profiles.for(loom())).toEqual({});
});

test('a kind matches in any case', () => {
  const profiles = setOf([{ match: { group, kinds: ['LOOM'] }, identity: 'status.id' }]);
  expect(profiles.for(loom()).identity).toBe('status.id');
});

test('within a profile the more specific entry wins, whatever the order', () => {
  const profiles = setOf([
    { match: { group, kinds: ['Loom'] }, identity: 'status.loom' },
    { match: { group }, identity: 'status.any' },
  ]);
  expect(profiles.for(loom()).identity).toBe('status.loom');
});

test('a later profile wins even over a more specific entry, and keeps what it does not set', () => {
  const profiles = setOf(
    [{ match: { group, kinds: ['Loom'] }, rules: { flapping: { grace: '1m', severity: 'info' } } }],
    [{ match: { group }, rules: { flapping: { grace: '9m' } } }],
  );
  expect(profiles.for(loom()).rules).toEqual({ flapping: { grace: '9m', severity: 'info' } });
});

test('references add up by field, and a controller is replaced whole', () => {
  const entry = (controller, ...fields) => [
    { match: { group }, controller, references: { fields } },
  ];
  const { references, controller } = setOf(
    entry(
      { name: 'old' },
      { field: 'spec.a', kind: 'Secret' },
      { field: 'spec.b', kind: 'Secret' },
    ),
    entry({ labels: { app: 'new' } }, { field: 'spec.b', kind: 'ConfigMap' }),
  ).for(loom());
  expect(references.fields.map(({ field, kind }) => `${field} ${kind}`)).toEqual([
    'spec.a Secret',
    'spec.b ConfigMap',
  ]);
  expect(controller).toEqual({ labels: { app: 'new' } });
});

test('an entry with labels applies only to objects that have them all', () => {
  const profiles = setOf([{ match: { group, labels: { a: '1', b: '2' } }, identity: 'status.id' }]);
  const both = loom({ a: '1', b: '2' });
  expect(profiles.for(both)).toEqual({ identity: 'status.id' });
  expect(profiles.for(both)).toBe(profiles.for(loom({ a: '1', b: '2', c: '3' })));
  expect(profiles.for(loom({ a: '1' }))).toEqual({});
  expect(profiles.forKind({ group, kind: 'Loom' })).toEqual({});
  expect([profiles.adopts(both), profiles.adopts(loom({ a: '1' }))]).toEqual([true, false]);
});

test('a group matches by its domain, and an object by its fields', () => {
  const profiles = setOf([
    { match: { group: '*.example' }, identity: 'status.any' },
    { match: { group, fields: { 'spec.belts[].size': ['2', ''] } }, identity: 'status.some' },
  ]);
  const identityWith = (belts) => profiles.for({ ...loom(), spec: { belts } }).identity;
  expect([[{ size: 1 }], [{ size: 1 }, { size: 2 }], []].map(identityWith)).toEqual([
    'status.any',
    'status.some',
    'status.some',
  ]);
  expect(profiles.adopts(loom())).toBe(false);
  expect(profiles.forKind({ group: 'example', kind: 'Loom' })).toEqual({});
});

test("a user's reading of a status replaces the built-in one, and keeps its other conditions", () => {
  const profile = (status) =>
    profileSchema.parse({ version: 1, name: 'p', kinds: [{ match: { group }, status }] });
  const builtIn = profile({
    healthCheckExprs: { current: 'true' },
    conditions: { advisory: ['Active', 'Old'] },
  });
  const own = profile({ conditions: { ready: ['Active'], advisory: ['Dusty'] } });
  expect(new ProfileSet([own], () => [builtIn]).for(loom()).status).toEqual({
    conditions: { ready: ['Active'], advisory: ['Old', 'Dusty'] },
  });
});
