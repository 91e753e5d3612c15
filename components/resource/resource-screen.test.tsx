// @vitest-environment happy-dom
import { screen, within } from '@testing-library/react';
import userEvent from '@testing-library/user-event';
import { expect, test } from 'vitest';
import { renderScreen, resourceAnswers, testSource } from '@/components/testing';
import { at, testContent, testFinding } from '@/lib/share/test-content';
import { ResourceScreen } from './resource-screen';

const SECRET = { group: '', kind: 'Secret', namespace: 'shop', name: 'login' };
const PENDING = {
  rule: 'missing-reference',
  target: '',
  summary: 'Reports Ready, but Secret shop/login does not exist',
  since: at(58),
  dueAt: at(63),
};

const healthy = (fields) => testContent({ findings: [], ...fields });

async function open(content, answers, query) {
  const page = renderScreen(
    <ResourceScreen id="r1" />,
    { ...resourceAnswers(content), ...answers },
    query,
  );
  return { ...page, verdict: await screen.findByRole('region', { name: 'Verdict' }) };
}

test('says what the reading and each finding rest on', async () => {
  const { verdict } = await open(
    testContent({
      claim: { text: 'Ready=True', grounds: { basis: 'declared', on: 'the Ready condition' } },
      findings: [testFinding({ grounds: { basis: 'guessed', on: 'its name in a log line' } })],
    }),
  );
  expect(verdict.textContent).toContain('Declared. This rests on the Ready condition.');
  expect(verdict.textContent).toContain('Guessed. This rests on its name in a log line.');
});

test.each(['ready', 'failed', 'progressing', 'unknown'])(
  'shows a contradiction in its grace period on a resource that reports %s',
  async (reported) => {
    const { verdict } = await open(healthy({ reported, pending: [PENDING] }));
    expect(verdict.textContent).toContain('Pending, due in 3 min');
    expect(verdict.textContent).toContain(PENDING.summary);
    expect(verdict.textContent).not.toMatch(/disagrees/);
  },
);

test.each([
  [true, /^Configuration.*no status by design/],
  [false, /^Unknown.*not known to be healthy/],
])('tells configuration (%s) from a status that cannot be read', async (isConfiguration, words) => {
  const { verdict } = await open(healthy({ reported: 'unknown', isConfiguration }));
  expect(verdict.textContent).toMatch(words);
});

test('does not call a resource deleted that is only no longer watched', async () => {
  await open(healthy({ deletedAt: at(50), isUnwatched: true }));
  expect(document.body.textContent).toContain('No longer watched since');
  expect(document.body.textContent).not.toMatch(/deleted/i);
});

test('shows owned objects with their state', async () => {
  const key = { ...SECRET, kind: 'Pod', name: 'orders-0' };
  await open(healthy({ owned: [{ key, reported: 'failed', says: 'CrashLoopBackOff' }] }));
  const below = screen.getByRole('list', { name: 'What depends on it' });
  expect(below.textContent).toMatch(/Owns Pod.*Failed.*orders-0.*CrashLoopBackOff/);
});

test('does not show a Secret that lacks the named key as green', async () => {
  const link = { relation: 'input', field: 'spec.login', target: SECRET, presence: 'present' };
  await open(healthy({ links: [{ ...link, resource: null, missingKeys: ['password'] }] }));
  const above = screen.getByRole('list', { name: 'What it depends on' });
  expect(above.textContent).toMatch(/Key missing.*has no key password/);
  expect(above.querySelector('.text-good')).toBeNull();
});

test('Compare offers no deleted resource, and shows no green for a cluster that is down', async () => {
  const there = healthy({ id: 'r2', cluster: 'edge', source: 's2' });
  const twin = { ...there.resource, severity: null };
  const sources = [testSource(), testSource({ key: 's2', cluster: 'edge', state: 'stale' })];
  await open(healthy({ twins: [{ ...twin, id: 'old', deletedAt: at(5) }, twin] }), {
    ...resourceAnswers(there),
    sources: { sources },
  });
  expect(document.body.textContent).toContain(
    'Also in edge (not observed, last reported ready)Compare',
  );

  await userEvent.click(screen.getByRole('button', { name: 'Compare' }));
  const side = (await screen.findByText(/edge cannot be reached/)).parentElement;
  expect(within(side).getByText('Not observed')).toBeDefined();
  expect(side.querySelector('.text-good')).toBeNull();
  expect(screen.queryByRole('combobox', { name: 'Cluster to compare with' })).toBeNull();
});

test('opens a link from the first release, and keeps the rest of it when the tab changes', async () => {
  const link = `from=${at(20)}&to=${at(60)}&at=${at(55)}&tab=conditions&find=refused`;
  const page = await open(testContent(), {}, link);
  expect(screen.getByRole('tab', { selected: true }).textContent).toBe('Conditions');
  await userEvent.click(screen.getByRole('tab', { name: 'Logs and events' }));
  expect(screen.getByRole('searchbox').value).toBe('refused');
  await expect
    .poll(() => decodeURIComponent(page.query()))
    .toBe(link.replace('conditions', 'activity'));
});

test('offers the profile that would correct a verdict', async () => {
  const claim = { field: 'status.phase', text: 'phase: Purple' };
  const { verdict } = await open(healthy({ reported: 'unknown', claim }));
  await userEvent.click(within(verdict).getByText('This is wrong'));
  const caption = await within(verdict).findByText('"phase: Purple" means that it is ready.');
  expect(caption.closest('figure').textContent).toContain('ready: ["Purple"]');
});
