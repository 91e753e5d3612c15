import { readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { RULE_IDS } from '@/lib/model/verdict';
import { NEXT_STEPS } from './next-steps';

it.each(RULE_IDS)('gives the advice that the manual gives for %s', (rule) => {
  const page = readFileSync(new URL(`../../docs/rules/${rule}.md`, import.meta.url), 'utf8');
  const [, advice] = /## What to do next\s+(.*)/.exec(page.replaceAll('`', ''));
  expect(NEXT_STEPS[rule]).toBe(advice);
});
