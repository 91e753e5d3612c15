// @vitest-environment happy-dom
import { waitFor } from '@testing-library/react';
import { expect, test } from 'vitest';
import { renderScreen, testSource } from '@/components/testing';
import { at, testContent } from '@/lib/share/test-content';
import { ResourceRow } from './resource-row';

const pending = [{ rule: 'stale-status', summary: 'Is behind', since: at(59), dueAt: at(63) }];

test.each([
  [{}, 'live', /shop Ready/],
  [{}, 'stale', /shop Was ready/],
  [{ pending }, 'live', /shop PendingPending, due in 3 minIs behind/],
  [{ pending, reported: 'failed' }, 'live', /shop FailedPending, due in 3 min/],
  [{ reported: 'unknown', isConfiguration: true }, 'live', /shop Configuration/],
  [{ deletedAt: at(50), isUnwatched: true }, 'live', /shop Not watched/],
])('%j in a %s cluster', async (fields, state, words) => {
  const { resource } = testContent({ findings: [], ...fields });
  const sources = { sources: [testSource({ state })] };
  renderScreen(<ResourceRow resource={resource} printed={[]} />, { sources });
  await waitFor(() => expect(document.body.textContent).toMatch(words));
});

test('shows the printer columns, with a date as an age', async () => {
  const { resource } = testContent({ cells: { Broker: 'depot', Age: at(15) } });
  const printed = [{ name: 'Broker' }, { name: 'Age', type: 'date' }];
  renderScreen(<ResourceRow resource={resource} printed={printed} />);
  await waitFor(() => expect(document.body.textContent).toContain('Broker: depotAge: 45m'));
});
