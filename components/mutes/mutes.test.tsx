// @vitest-environment happy-dom
import { screen } from '@testing-library/react';
import userEvent from '@testing-library/user-event';
import { expect, test } from 'vitest';
import { renderScreen, testKind } from '@/components/testing';
import { Mutes } from './mutes';

const group = 'flow.example.org';
const kinds = [
  testKind({}, { group, kind: 'Valve', plural: 'valves' }),
  testKind({}, { group, kind: 'Index', plural: 'indices' }),
];

async function mute(kind) {
  const page = renderScreen(<Mutes />, {
    kinds: { kinds },
    mutes: { mutes: [] },
    'POST mutes': {},
  });
  await userEvent.click(screen.getByRole('button', { name: 'New mute' }));
  await userEvent.click(await screen.findByLabelText('Kind'));
  await userEvent.paste(kind);
  await userEvent.type(screen.getByLabelText('Reason'), 'x{Enter}');
  return page.writes;
}

test.each([
  ['valves', { kind: 'Valve' }],
  ['Valve.flow.example.org', { kind: 'Valve', group }],
  ['indices', { kind: 'Index' }],
])('takes the kind %s', async (written, body) => {
  const writes = await mute(written);
  await expect.poll(() => writes).toMatchObject([{ body }]);
});

test('refuses a kind that no cluster has, and says why', async () => {
  const writes = await mute('valvez');
  expect((await screen.findByRole('alert')).textContent).toContain('would mute nothing');
  expect(writes).toEqual([]);
});

test('says which mutes of the config file name no kind or group that exists', async () => {
  const reaches = [{ kind: 'valves' }, { kind: 'Valvez' }, { kind: 'Valve', group: 'flow' }];
  const rest = { rule: 'flapping', from: 'config', reason: 'known' };
  const mutes = reaches.map((reach, id) => ({ id: `${id}`, ...reach, ...rest }));
  renderScreen(<Mutes />, { kinds: { kinds }, mutes: { mutes } });
  const notes = await screen.findAllByText(/mutes nothing/);
  expect(notes.map(({ textContent }) => textContent.split('"')[1])).toEqual(['Valvez', 'flow']);
  const [link] = screen.getAllByRole('link', { name: 'See what it mutes' });
  expect(link.getAttribute('href')).toContain('kind=Valve&');
});
