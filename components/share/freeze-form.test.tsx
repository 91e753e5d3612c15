// @vitest-environment happy-dom
import { screen } from '@testing-library/react';
import { expect, test } from 'vitest';
import { renderScreen } from '@/components/testing';
import { FreezeForm } from './freeze-form';

test('tells the writer of a note who will read it', async () => {
  renderScreen(<FreezeForm isPending={false} error={null} onFreeze={() => {}} />);
  const advice = await screen.findByText(/can read your note/);
  expect(advice.textContent).toContain('Everyone who may see all that is in it');
});
