import { load } from 'js-yaml';
import { expect, test } from 'vitest';
import { readStatus } from '@/lib/status/read-status';
import { profileWith, suggestCorrections } from './corrections';
import { ProfileSet } from './profile-set';
import { profileSchema } from './schema';

const KIND = { group: 'mill.example', kind: 'Loom' };
const loom = (rest) => ({
  apiVersion: 'mill.example/v1',
  kind: 'Loom',
  metadata: { name: 'a' },
  ...rest,
});
const condition = (type, status) => ({ status: { conditions: [{ type, status }] } });
const profileOf = ({ setting }) =>
  new ProfileSet([profileSchema.parse(load(profileWith(KIND, setting)))]).forKind(KIND);

test.each([
  [{ status: { phase: 'Purple' } }, 'is ready', 'ready'],
  [{ status: { phase: 'Running' } }, 'has failed', 'failed'],
  [{ status: { phase: 'Failed: "x" }\nname: y' } }, 'is on its way', 'progressing'],
  [{ status: { belts: [{ name: 'a', state: 'down' }] } }, 'is ready', 'ready'],
  [{ status: { ready: false } }, 'has failed', 'failed'],
  [condition('Woven', 'True'), 'is ready', 'ready'],
  [condition('Jammed', 'True'), 'has failed', 'failed'],
  [condition('Woven', 'False'), 'has failed', 'failed'],
  [condition('Ready', 'True'), 'says nothing', 'unknown'],
  [{ spec: { paused: true }, status: { phase: 'Ready' } }, 'does not pause', 'ready'],
])('for %j, the profile that says "%s" makes it %s', (written, belief, expected) => {
  const object = loom(written);
  const { state, claim } = readStatus(object, {});
  const corrections = suggestCorrections({ reported: state, claim, findings: [], links: [] });
  const chosen = corrections.find((correction) => correction.belief.includes(belief));
  expect(state).not.toBe(expected);
  expect(readStatus(object, profileOf(chosen)).state).toBe(expected);
});

test('each finding gets the narrowest setting that ends it, once', () => {
  const corrections = suggestCorrections({
    reported: 'deleting',
    claim: { field: 'status.conditions[0]', text: 'Ready=True' },
    links: [
      { field: 'spec.spools[0].name', presence: 'missing' },
      { field: 'spec.spools[1].name', presence: 'missing' },
      { field: 'spec.dye', presence: 'present' },
    ],
    findings: [
      { rule: 'missing-reference', evidence: [] },
      {
        rule: 'conflicting-conditions',
        evidence: [
          { origin: 'status.conditions[0]', text: 'Ready=True' },
          { origin: 'status.conditions[1]', text: 'Jam=True: the belt slipped' },
        ],
      },
      {
        rule: 'error-logs',
        evidence: [
          { source: 'status', text: 'Ready=True: all is well with it' },
          { source: 'log', text: 'Reconciler error: no answer from the dye-works-2: code 7' },
        ],
      },
      { rule: 'stuck-deletion', evidence: [] },
      { rule: 'flapping', evidence: [] },
    ],
  });
  expect(corrections.map(profileOf)).toEqual([
    { references: { fields: [], ignore: ['spec.spools[].name'] } },
    { status: { conditions: { advisory: ['Jam'] } } },
    { phrases: { ignore: ['no answer from the'] } },
    { rules: { 'stuck-deletion': { grace: '24h' } } },
    { rules: { flapping: { enabled: false } } },
  ]);
});
