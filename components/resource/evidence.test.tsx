// @vitest-environment happy-dom
import { fireEvent, screen, within } from '@testing-library/react';
import userEvent from '@testing-library/user-event';
import { expect, test } from 'vitest';
import { renderScreen, resourceAnswers } from '@/components/testing';
import { at, testActivity, testContent, testFinding } from '@/lib/share/test-content';
import { keyedEvidence } from '@/lib/timeline/evidence-key';
import { ResourceScreen } from './resource-screen';

const line = (text, minute) =>
  testActivity({ key: text, fingerprint: text, text, firstAt: at(minute), lastAt: at(minute) });
const quoting = (...lines) =>
  testFinding({ evidence: lines.map(({ text, lastAt }) => ({ source: 'log', at: lastAt, text })) });
const rowOf = (text) =>
  within(screen.getByRole('list', { name: 'Logs and events' }))
    .getByText(text)
    .closest('button');

async function open(content, query, answers) {
  const page = renderScreen(
    <ResourceScreen id="r1" />,
    { ...resourceAnswers(content), ...answers },
    query,
  );
  return { ...page, verdict: await screen.findByRole('region', { name: 'Verdict' }) };
}

test('a link to an error still selects it after the finding has gone on to quote three others', async () => {
  const first = line('quota exceeded', 40);
  const others = ['timed out', 'refused', 'reset by peer'].map((text) => line(text, 50));
  const [{ key }] = keyedEvidence(quoting(first));
  const content = {
    ...testContent({ findings: [quoting(...others)] }),
    activity: [...others, first],
  };
  const { verdict } = await open(content, `at=${at(40)}&evidence=${key}`);
  expect(within(verdict).getByRole('button', { pressed: true }).textContent).toContain(first.text);
  expect(rowOf(first.text).getAttribute('aria-pressed')).toBe('true');
});

test('the list of log lines follows the cursor away from the selected row', async () => {
  await open({ ...testContent(), activity: [line('newer', 59), line('older', 40)] });
  await userEvent.click(rowOf('older'));
  expect(document.querySelector('[data-focus]').textContent).toContain('older');
  fireEvent.keyDown(screen.getByRole('slider'), { key: 'End' });
  await expect.poll(() => document.querySelector('[data-focus]').textContent).toContain('newer');
});

test('a line that arrives leaves the focus on the row that had it', async () => {
  const content = { ...testContent(), activity: [line('first', 40)] };
  const page = await open(content);
  rowOf('first').focus();
  await page.update(
    resourceAnswers({ ...content, activity: [line('second', 50), line('first', 40)] }),
  );
  await screen.findByText('second');
  expect(document.activeElement.textContent).toContain('first');
});

test('evidence of an edit leads to that revision, and not to another of the same second', async () => {
  const evidence = [{ source: 'history', at: at(40), text: 'kubectl set spec.suspend to true' }];
  const content = testContent({ findings: [testFinding({ evidence })] });
  content.timeline.revisions = [
    ['kubectl', 'spec.suspend'],
    ['kustomize-controller', 'spec.suspend'],
    ['operator', 'status.conditions'],
  ].map(([name, field], index) => {
    return {
      number: index + 1,
      at: at(40),
      writer: { name, certainty: 'observed' },
      fields: [field],
    };
  });
  await open(content);
  await userEvent.click(screen.getByRole('button', { name: /kubectl set/ }));
  await userEvent.click(screen.getByRole('tab', { name: 'Changes' }));
  const changes = await screen.findByRole('list', { name: 'Changes' });
  expect(within(changes).getByRole('button', { pressed: true }).textContent).toMatch(/^kubectl/);
});

test('sharing a closed finding shares that finding', async () => {
  const content = testContent({ findings: [] });
  const closed = testFinding({ closedAt: at(56), resolution: 'fixed' });
  content.timeline.findings = [closed];
  await open(content);
  const fold = screen.getByText('Fixed').closest('details');
  fold.open = true;
  fireEvent(fold, new Event('toggle'));
  await userEvent.click(await within(fold).findByRole('button', { name: 'Share' }));
  const link = await screen.findByRole('textbox', { name: 'Link' });
  expect(link.value).toContain(`evidence=${keyedEvidence(closed)[0].key.split('-')[0]}`);
  expect(screen.getByRole('dialog').textContent).toContain(`Closed finding ${closed.summary}`);
});

test('a long message is cut until the rest is asked for', async () => {
  const message = `${'upgrade failed: '.repeat(100)}the cause`;
  const { verdict } = await open(testContent({ claim: { text: 'Ready=False', message } }));
  expect(verdict.textContent).not.toContain('the cause');
  await userEvent.click(screen.getByRole('button', { name: 'Show all' }));
  expect(verdict.textContent).toContain(message);
});
