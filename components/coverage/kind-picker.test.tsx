// @vitest-environment happy-dom
import { render, screen } from '@testing-library/react';
import userEvent from '@testing-library/user-event';
import { expect, it, vi } from 'vitest';
import { isSelected } from '@/server/sources/cluster/kinds/custom-kinds';
import { KindPicker } from './kind-picker';

const mutate = vi.hoisted(() => vi.fn());
vi.mock('@/components/api/mutations', () => ({ useSetSelection: () => ({ mutate }) }));

const custom = { group: 'shop.example.com', custom: true, isCustom: true, total: 0 };
const watched = { ...custom, namespaced: true, selected: true, state: 'listed' };
const kinds = [
  { ...watched, kind: 'Widget', plural: 'widgets' },
  { ...watched, kind: 'Gadget', plural: 'gadgets' },
  { ...custom, kind: 'Region', plural: 'regions', namespaced: false, selected: false },
];

it('saves a ticked cluster-scoped kind so that it is watched with --namespace', async () => {
  const source = { key: 'prod', selection: { select: [], exclude: [] } };
  render(<KindPicker source={source} kinds={kinds} onDone={() => {}} />);
  await userEvent.click(screen.getByRole('checkbox', { name: 'Region' }));
  await userEvent.click(screen.getByRole('checkbox', { name: 'Gadget' }));
  await userEvent.click(screen.getByRole('button', { name: 'Save' }));

  const [selection] = mutate.mock.lastCall;
  const later = { ...watched, kind: 'Latecomer', plural: 'latecomers' };
  const chosen = [...kinds, later].filter((kind) => isSelected(kind, selection, ['shop']));
  expect(chosen.map(({ kind }) => kind)).toEqual(['Widget', 'Region', 'Latecomer']);
});
