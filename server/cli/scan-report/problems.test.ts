import { expect, test } from 'vitest';
import { groupProblems } from './problems';

const since = '2026-03-04T12:00:00Z';
const finding = (summary) => ({
  rule: 'missing-reference',
  target: summary,
  severity: 'warning',
  summary,
  since,
  evidence: [],
});
const pipe = (id, ...summaries) => ({
  id,
  cluster: 'c',
  group: 'example.com',
  kind: 'Pipe',
  namespace: 'n',
  name: id,
  reported: 'ready',
  claim: { text: 'Ready' },
  findings: summaries.map(finding),
});
const problem = (title, members) => ({
  title,
  tree: [],
  resources: Object.entries(members).map(([id, summary]) => ({ id, summary, closedAt: null })),
});

function grouped(resources, servedProblems) {
  const problems = groupProblems({ at: 0, clusters: [], servedProblems }, resources);
  return problems.map(({ title, members }) => [title, ...members.map(({ summary }) => summary)]);
}

test('what a server holds to be one problem is one, with its cause first', () => {
  const served = [problem('The cause', { b: 'deep', a: 'shallow' })];
  expect(grouped([pipe('a', 'shallow', 'beside'), pipe('b', 'deep')], served)).toEqual([
    ['The cause', 'deep', 'shallow', 'beside'],
  ]);
});

test('two problems of one resource stay two, and what the server did not list is kept', () => {
  const served = [problem('First', { a: 'one' }), problem('Second', { a: 'two' })];
  expect(grouped([pipe('a', 'one', 'two'), pipe('b', 'new')], served)).toEqual([
    ['First', 'one'],
    ['Second', 'two'],
    ['new', 'new'],
  ]);
});
