import { readdirSync, readFileSync } from 'node:fs';
import { load } from 'js-yaml';
import { format } from 'prettier';
import { describe, expect, test } from 'vitest';
import { classify } from '@/lib/logs/meaning';
import { parseLine } from '@/lib/logs/parse-line';
import { ProfileSet } from '@/lib/profiles/profile-set';
import { profileSchema } from '@/lib/profiles/schema';
import { findReferences } from '@/lib/references/find-references';
import { readStatus } from '@/lib/status/read-status';
import { loadProfiles } from './load-profiles';
import { parseYamlFile } from './yaml-file';

const FOLDER = 'lib/profiles/builtin';
const catalogue = readdirSync(FOLDER)
  .sort()
  .map((file) => parseYamlFile(`${FOLDER}/${file}`, profileSchema));
const examples = load(readFileSync('server/config/built-in-profiles.examples.yaml', 'utf8'));
const profiles = await loadProfiles({ paths: [], builtIn: true });

function expandConditions(_, value) {
  if (!value?.when) return value;
  const { when, ...rest } = value;
  const conditions = when.split(' ').map((text) => {
    const [type, status, reason] = /^(.+)=(\w+)(?:\/(.+))?$/.exec(text).slice(1);
    return { type, status, reason };
  });
  return { ...rest, conditions };
}

function objectOf({ kind: kindAndGroup, when, status, metadata, ...rest }) {
  const [, kind, group] = /^(\w+)\.(.*)$/.exec(kindAndGroup);
  return {
    ...rest,
    apiVersion: group ? `${group}/v1` : 'v1',
    kind,
    metadata: { name: 'example', namespace: 'shop', ...metadata },
    status: JSON.parse(JSON.stringify({ ...status, when }, expandConditions)),
  };
}

function readingOf(example) {
  const object = objectOf(example);
  const profile = profiles.for(object);
  const { state, contradictions, isInventoryOnly } = readStatus(object, profile);
  if (isInventoryOnly && (profile.status?.none || profile.status?.optional))
    return 'owes no status';
  if (contradictions.length === 0) return state;
  return contradictions.some(({ basis }) => basis === 'declared') ? 'failed' : 'doubtful';
}

function referencesOf(example) {
  const object = objectOf(example);
  const kinds = { named: () => [], inGroup: () => [] };
  return findReferences(object, { profile: profiles.for(object), kinds }).map(
    ({ target, keys, role, optional, basis }) =>
      [`${target.kind}/${target.name}`, ...keys, role, optional ? 'optional' : basis].join(' '),
  );
}

describe.each(catalogue.map(({ name }) => name))('%s', (name) => {
  const { kind, ready, failed, lookAlike, more = [], harmless = [], harmful = [] } = examples[name];
  const cases = [
    ['a ready object', ready, 'ready'],
    ['a failed object', failed, 'failed'],
    ...[lookAlike, ...more].map((one, index) => [`look-alike ${index + 1}`, one, one.is]),
  ];
  test.each(cases.filter(([, example]) => example))('reads %s', (_, example, expected) => {
    const whole = { kind, ...example };
    expect(readingOf(whole)).toBe(expected);
    const object = objectOf(whole);
    expect(readStatus(object, profiles.for(object))).toMatchObject(example.reading ?? {});
    if (example.names) expect(referencesOf(whole)).toEqual(example.names);
  });

  const lines = [
    ...harmless.map((line) => [line, 'other']),
    ...harmful.map((line) => [line, 'error']),
  ];
  test.each(lines)('reads %s as %s, and as an error with no profile', (line, expected) => {
    const { record } = parseLine(line, () => 0);
    expect(classify(record).meaning).toBe('error');
    expect(classify(record, profiles.for(objectOf({ kind })).phrases).meaning).toBe(expected);
  });
});

test('a profile that is loaded when its group is met equals the one that the schema accepts', () => {
  const eager = new ProfileSet([], () => catalogue);
  for (const { match } of catalogue.flatMap(({ kinds }) => kinds)) {
    const kind = { group: match.group.replace('*', 'any'), kind: match.kinds?.[0] ?? 'Any' };
    expect(profiles.forKind(kind)).toEqual(eager.forKind(kind));
  }
});

const TOPICS = {
  states: ({ status = {} }) =>
    status.conditions ?? status.state ?? status.healthCheckExprs ?? status.readyCounts,
  'kinds with no status': ({ status }) => status?.none ?? status?.optional,
  checks: ({ checks }) => checks,
  references: ({ references }) => references,
  'pause switches': ({ status }) => status?.suspend,
  'promised times': ({ schedule, expiry, heartbeat }) => schedule ?? expiry ?? heartbeat,
  controller: ({ controller }) => controller,
  'log lines': ({ phrases }) => phrases,
};

function rowOf({ operator, source, kinds }) {
  const groups = new Set(kinds.map(({ match }) => match.group).filter(Boolean));
  const topics = Object.keys(TOPICS).filter((topic) => kinds.some(TOPICS[topic]));
  return `| ${operator} | ${[...groups].map((group) => `\`${group}\``).join(', ')} | ${topics.join(', ')} | ${source} |`;
}

// After a change to a profile: npx vitest run server/config/built-in-profiles --update
test("the manual's table of operators is current", async () => {
  const page = readFileSync('docs/operators.md', 'utf8');
  const table = [
    '| operator | API groups | what its profile covers | what was read |',
    '| - | - | - | - |',
    ...catalogue.toSorted((a, b) => a.operator.localeCompare(b.operator, 'en')).map(rowOf),
  ];
  const text = page.slice(0, page.indexOf('| operator')) + table.join('\n');
  await expect(await format(text, { parser: 'markdown', printWidth: 100 })).toMatchFileSnapshot(
    '../../docs/operators.md',
  );
});
