import fc from 'fast-check';
import { expect, it } from 'vitest';
import { alertmanagerChannel } from './alertmanager';
import { slackChannel } from './slack';

const PUBLIC_URL = 'https://ops.example';

function told(id, title = 'Reports Ready', severity = 'warning') {
  const resource = {
    id,
    cluster: 'prod',
    group: 'x.io',
    kind: 'Pipe',
    namespace: 'a',
    name: title,
  };
  const where = { source: 'prod', cluster: 'prod', namespace: 'a', resources: [resource] };
  const alert = { id, rule: 'flapping', severity, title, since: 0, count: 1, ...where };
  return { alert, findings: [], at: 0, peak: alert, isBacklog: false };
}

async function sent(channel, news) {
  const bodies = [];
  const post = async (body) => void bodies.push(body);
  await channel.send({ events: [], before: [], after: [], now: 1000, ...news }, post);
  return bodies;
}

it('keeps any text inert in Slack, and within its limits', async () => {
  const hostile = ['<!channel>', '<https://a.example|b>', '&', '&'.repeat(400), '@here', '\n', '*'];
  const text = fc.array(fc.oneof(fc.constantFrom(...hostile), fc.string({ unit: 'binary' })));
  const property = fc.asyncProperty(text, async (parts) => {
    const one = told('a', parts.join(''));
    const backlog = { type: 'backlog', cluster: parts.join(''), alerts: Array(9).fill(one.alert) };
    const events = [{ type: 'opened', told: one }, backlog];
    const [message] = await sent(slackChannel(undefined), { events });
    for (const each of [message.text, ...message.blocks.map((block) => block.text.text)]) {
      expect(each).not.toMatch(/[<>]|&(?!amp;)|@here/);
      expect(each.length).toBeLessThanOrEqual(3000);
    }
  });
  await fc.assert(property, { seed: 1 });
});

it('makes one Slack message of a storm, with the worst on top', async () => {
  const events = Array.from({ length: 300 }, (_, id) => ({ type: 'opened', told: told(`${id}`) }));
  events.push({ type: 'opened', told: told('grave', 'On fire', 'critical') });
  const [{ blocks }, ...others] = await sent(slackChannel(PUBLIC_URL), { events });
  expect(others).toEqual([]);
  expect(blocks).toHaveLength(11);
  expect(blocks[0].text.text).toMatch(
    /^\*Critical:\* On fire\n.*\n<https:\/\/ops.example\/p\/grave\|/,
  );
  expect(blocks[10].text.text).toContain('And 291 more: 291 open, 0 closed');
});

it('says "no longer observed" to Slack and Alertmanager', async () => {
  const events = [{ type: 'closed', told: told('a'), resolution: 'unobserved' }];
  const news = { events, before: [told('a')] };
  const [{ text }] = await sent(slackChannel(PUBLIC_URL), news);
  expect(text).toBe('*No longer observed:* Reports Ready');
  const [[{ annotations }]] = await sent(alertmanagerChannel(PUBLIC_URL), news);
  expect(annotations.summary).toBe('No longer observed: Reports Ready');
});
