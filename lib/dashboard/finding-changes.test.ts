import { expect, test } from 'vitest';
import { findingChanges } from './finding-changes';

const at = (clock) => `2025-03-04T${clock}Z`;
const finding = (id, opened, fields) => ({
  resource: { id, cluster: 'prod' },
  rule: 'missing-reference',
  target: '',
  openedAt: at(opened),
  closedAt: null,
  resolution: null,
  ...fields,
});
const told = (changes) =>
  changes.map(({ type, findings }) => `${type} ${findings.map(({ resource }) => resource.id)}`);

const findings = [
  finding('a', '03:00:00', { closedAt: at('03:20:00'), resolution: 'fixed' }),
  finding('b', '03:10:00', { closedAt: at('03:30:00'), resolution: 'unobserved' }),
];

test('lists openings and closings, latest first', () => {
  expect(told(findingChanges(findings, {}))).toEqual([
    'unobserved b',
    'fixed a',
    'opened b',
    'opened a',
  ]);
});

test('leaves out the end of a finding that lies outside the range', () => {
  const range = { from: Date.parse(at('03:10:00')), to: Date.parse(at('03:25:00')) };
  expect(told(findingChanges(findings, range))).toEqual(['fixed a', 'opened b']);
});

test('joins findings with one cause only within a minute', () => {
  const cause = { key: 'secret', title: 'Secret uri does not exist' };
  const caused = [
    finding('a', '03:10:01', { cause }),
    finding('b', '03:10:02', { cause }),
    finding('c', '03:15:00', { cause }),
  ];
  expect(told(findingChanges(caused, {}))).toEqual(['opened c', 'opened b,a']);
});
