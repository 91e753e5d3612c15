// @vitest-environment happy-dom
import { screen } from '@testing-library/react';
import { expect, test } from 'vitest';
import { renderScreen, testProblem } from '@/components/testing';
import { at, testActivity, testContent } from '@/lib/share/test-content';
import { SnapshotScreen } from './snapshot-screen';

const problem = (name, fields) =>
  testProblem({
    id: `p-${name}`,
    title: `Trouble with ${name}`,
    resources: [{ id: name, name }],
    ...fields,
  });
const seventy = Array.from({ length: 70 }, (_, index) => problem(`${index}`));

async function sinceThen(then, now, total = now.length) {
  const frozen = {
    subject: { type: 'view', filter: {} },
    createdAt: at(0),
    frozen: [],
    current: [],
    leftOut: [],
  };
  renderScreen(<SnapshotScreen id="s" />, {
    'snapshots/s': { ...frozen, problems: then, problemCount: then.length, total: then.length },
    inbox: { problems: now, total, muted: 0 },
  });
  return (await screen.findByText(/still open/)).parentElement.textContent;
}

test('counts the problems that have closed, and those that have not', async () => {
  expect(await sinceThen(seventy, seventy.slice(45))).toBe(
    'Of 70 problems, 45 closed and 25 still open. No new problem has been found.',
  );
});

test('names a new problem, and one that has spread', async () => {
  const text = await sinceThen([problem('a')], [problem('a', { count: 2 }), problem('b')]);
  expect(text).toMatch(/SpreadTrouble with a.*NewTrouble with b/);
});

test('calls nothing closed that only has another id, or is beyond the end of the list', async () => {
  const text = await sinceThen([problem('a'), problem('b')], [problem('a', { id: 'other' })], 2000);
  expect(text).toContain('0 closed and 1 still open. The other 1 could not be compared');
});

test('says how many log messages did not fit, and how many the reader may not read', async () => {
  const activityLeftOut = { cut: 57, restricted: 3 };
  const frozen = [{ ...testContent(), activity: [testActivity()], activityLeftOut }];
  const subject = { type: 'resource', id: 'r1' };
  renderScreen(<SnapshotScreen id="s" />, {
    'snapshots/s': { subject, createdAt: at(60), frozen, current: [], problems: [], leftOut: [] },
  });
  expect((await screen.findByText(/messages? in this range/)).textContent).toBe(
    '1 message in this range; you lack permission to read 3 more; 57 more did not fit in this snapshot',
  );
});
