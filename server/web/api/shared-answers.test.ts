import { expect, test, vi } from 'vitest';
import { SharedAnswers } from './shared-answers';

test('those who ask the same at once share one read, and others do not', async () => {
  const answers = new SharedAnswers();
  const read = vi.fn(async () => ({}));
  const [first, same, other] = await Promise.all(
    ['ann', 'ann', 'bob'].map((user) => answers.get([1, { user }], read)),
  );
  expect(same).toBe(first);
  expect(other).not.toBe(first);
  expect(read).toHaveBeenCalledTimes(2);
});

test('a failure is not kept', async () => {
  const answers = new SharedAnswers();
  await expect(answers.get([1], () => Promise.reject(new Error('down')))).rejects.toThrow('down');
  expect(await answers.get([1], async () => 'up')).toBe('up');
});
