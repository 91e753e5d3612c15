// @vitest-environment happy-dom
import { screen } from '@testing-library/react';
import userEvent from '@testing-library/user-event';
import { expect, test } from 'vitest';
import { Overview } from '@/components/overview/overview';
import { renderScreen, testSource } from '@/components/testing';
import { Notices } from './notices';
import { TopBar } from './top-bar';

const page = (
  <>
    <TopBar connection={{ state: 'live' }} />
    <Notices />
    <Overview />
  </>
);

test('says that the only cluster is retired, and how to read it again', async () => {
  renderScreen(page, { sources: { sources: [], retired: ['prod'] } });
  await screen.findByRole('link', { name: 'Retired' });
  expect(document.body.textContent).toMatch(/prod is retired.*restart Crosscheck/);
  expect(document.body.textContent).not.toMatch(/Connecting|so far/);
});

test('shows and removes the clusters of one upload together', async () => {
  const upload = { owner: null, shared: false, bytes: 1 };
  const sources = ['up.1', 'up.2'].map((key) =>
    testSource({ key, cluster: key, state: 'capture', upload }),
  );
  const answers = { sources: { sources: [testSource(), ...sources] }, unchecked: { reasons: [] } };
  const { writes } = renderScreen(page, answers, 'source=up');
  await screen.findByText(/This shows up.1 and up.2/);
  await userEvent.click(await screen.findByText('Remove upload'));
  await userEvent.click(screen.getByText('Remove for good'));
  await expect
    .poll(() => writes.map(({ route }) => route))
    .toEqual(['DELETE sources/up.1', 'DELETE sources/up.2']);
});
