// @vitest-environment happy-dom
import { screen } from '@testing-library/react';
import userEvent from '@testing-library/user-event';
import { expect, test } from 'vitest';
import { renderScreen, testKind, testSource } from '@/components/testing';
import { Overview } from './overview';

const withKinds = (...kinds) => ({ kinds: { kinds } });
const linkTo = async (name) => (await screen.findByRole('link', { name })).getAttribute('href');

test('says that all is well only when everything could be read', async () => {
  const page = renderScreen(<Overview />, withKinds(testKind({ ready: 3 })));
  await screen.findByText('No problems found');
  await page.update({ sources: { sources: [testSource({ state: 'stale' })] } });
  await screen.findByText('No problems in what can be read');
});

test('counts pending resources apart from ready ones, and gives no all-clear', async () => {
  renderScreen(<Overview />, withKinds(testKind({ ready: 3 }, { pending: { ready: 1 } })));
  await screen.findByText('No problems yet, but 1 resource is pending');
  expect(await linkTo(/^Ready ?2$/)).toBe('/resources?state=ready&pending=false');
  expect(await linkTo(/^Ready, but pending ?1$/)).toBe('/resources?state=ready&pending=true');
  expect(screen.getByRole('list', { name: 'Kinds with problems' }).textContent).toContain(
    '1 pending, 2 ready',
  );
});

test('counts configuration apart from statuses that cannot be read', async () => {
  const settings = testKind({ unknown: 5 }, { kind: 'Setting', configuration: 5 });
  renderScreen(<Overview />, withKinds(settings, testKind({ unknown: 2 })));
  expect(await linkTo(/^Configuration ?5$/)).toBe('/resources?configuration=true');
  expect(await linkTo(/^Unknown ?2$/)).toBe('/resources?state=unknown&configuration=false');
  expect(screen.getByText('5 configuration')).toBeDefined();
});

test('keeps its filters in the URL', async () => {
  const page = renderScreen(<Overview />, {}, 'namespace=shop&state=nonsense');
  await userEvent.selectOptions(screen.getByRole('combobox', { name: 'State' }), 'Configuration');
  await userEvent.type(screen.getByRole('searchbox'), 'orders{Enter}');
  await expect
    .poll(() => Object.fromEntries(page.query()))
    .toEqual({ namespace: 'shop', configuration: 'true', q: 'orders' });

  await userEvent.click(screen.getAllByRole('button', { name: 'Clear filters' })[0]);
  await expect.poll(() => page.query().toString()).toBe('');
  expect(screen.getByRole('searchbox').value).toBe('');
});
