import { readFileSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { formatDuration } from '@/lib/model/time';
import { RULE_IDS } from '@/lib/model/verdict';
import { packageRoot } from '@/server/common/package-root';
import { RULES } from './all-rules';

const read = (file) => readFileSync(path.join(packageRoot, file), 'utf8');

describe.each(RULE_IDS)('%s', (id) => {
  test('names its file and its table of cases', () => {
    expect(RULES[id].id).toBe(id);
    expect(read(`lib/rules/${id}.ts`)).toContain(`id: '${id}'`);
    expect(read(`lib/rules/${id}.test.ts`)).toContain(`testRule('${id}'`);
  });

  test('has a page with all three parts', () => {
    const headings = read(`docs/rules/${id}.md`).match(/^## .*/gm);
    expect(headings).toEqual(['## What it means', '## What to do next', '## When it is wrong']);
  });

  test('is listed with its real defaults', () => {
    const { severity, grace } = RULES[id];
    const row = read('docs/rules.md')
      .split('\n')
      .find((line) => line.includes(`[${id}]`));
    const cells = row.split('|').map((cell) => cell.trim());
    expect(cells.slice(2, 4)).toEqual([severity, grace ? formatDuration(grace) : 'none']);
  });
});
