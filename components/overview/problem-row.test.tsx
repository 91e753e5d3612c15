// @vitest-environment happy-dom
import { fireEvent, screen, within } from '@testing-library/react';
import userEvent from '@testing-library/user-event';
import { expect, test } from 'vitest';
import { renderScreen, resourceAnswers, testProblem } from '@/components/testing';
import { testContent } from '@/lib/share/test-content';
import { Overview } from './overview';

const content = testContent();
const problem = testProblem();
const inboxOf = (...problems) => ({ inbox: { problems, total: problems.length, muted: 0 } });

async function typeInDialog(button, field, answers) {
  const page = renderScreen(<Overview />, {
    ...inboxOf(problem),
    ...resourceAnswers(content),
    ...answers,
  });
  const row = await screen.findByRole('list', { name: 'Problems' });
  await userEvent.click(within(row).getByRole('button', { name: button }));
  await userEvent.type(await screen.findByRole('textbox', { name: field }), 'known');
  return page;
}

test.each([
  ['Mute', 'Reason'],
  ['Share', 'Note'],
])('what is typed in %s stays when its row leaves the list', async (button, field) => {
  const page = await typeInDialog(button, field);
  await page.update(inboxOf({ ...problem, id: 'p2', title: 'Another', count: 2 }));
  await screen.findByText('Another');
  expect(screen.getByRole('textbox', { name: field }).value).toBe('known');
});

test.each([
  ['Mute', 'Reason', 'Mute', 'POST mutes'],
  ['Share', 'Note', 'Freeze', 'POST snapshots'],
])('a double click in %s sends one request', async (button, field, submit, route) => {
  const refusal = () => Response.json({ detail: 'Refused' }, { status: 400 });
  const page = await typeInDialog(button, field, { [route]: refusal });
  const target = within(screen.getByRole('dialog')).getByRole('button', { name: submit });
  fireEvent.click(target);
  fireEvent.click(target);
  await screen.findByText('Refused');
  expect(page.writes).toMatchObject([{ route }]);
});

test('an export with no match says so', async () => {
  const refusal = Response.json({ detail: 'No resource matches.' }, { status: 404 });
  renderScreen(<Overview />, { export: refusal }, 'q=nothing');
  await userEvent.click(screen.getByRole('link', { name: 'Export' }));
  expect((await screen.findByRole('dialog')).textContent).toContain('No resource matches.');
});
