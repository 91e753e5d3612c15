// The manual's pages on rules are made from the rules themselves. After changing one, run:
// npx vitest run server/engine/rule-pages --update
import { readFileSync } from 'node:fs';
import { format } from 'prettier';
import { expect, test } from 'vitest';
import { formatDuration } from '@/lib/model/time';
import { RULE_IDS } from '@/lib/model/verdict';
import { RULES } from '@/lib/rules/all-rules';

const rules = RULE_IDS.map((id) => RULES[id]);
const graceOf = ({ grace }) => (grace === 0 ? 'none' : formatDuration(grace));

async function expectPage(path, lines) {
  const text = await format(lines.join('\n'), { parser: 'markdown', printWidth: 100 });
  await expect(text).toMatchFileSnapshot(`../../docs/${path}`);
}

test.each(rules)('the page of $id is current', async (rule) => {
  const grace =
    rule.grace === 0 ? 'it has no grace period' : `its grace period is ${graceOf(rule)}`;
  await expectPage(`rules/${rule.id}.md`, [
    `# ${rule.id}\n`,
    `${rule.title}. Its usual severity is ${rule.severity}, and ${grace}.\n`,
    `## What it means\n\n${rule.description}\n`,
    `## What to do next\n\n${rule.nextStep}\n`,
    '## When it is wrong\n',
    ...rule.caveats.map((caveat) => `- ${caveat}`),
  ]);
});

test('the table of rules is current', async () => {
  const page = readFileSync('docs/rules.md', 'utf8');
  await expectPage('rules.md', [
    `${page.slice(0, page.indexOf('| rule'))}| rule | the disagreement | severity | grace |`,
    '| - | - | - | - |',
    ...rules.map(
      (rule) =>
        `| [${rule.id}](rules/${rule.id}.md) | ${rule.title} | ${rule.severity} | ${graceOf(rule)} |`,
    ),
  ]);
});
