import { readFileSync } from 'node:fs';
import { expect, it, vi } from 'vitest';
import { EVERYTHING } from '@/server/store/scope';
import {
  sampleBatch,
  sampleFinding,
  sampleResource,
  sampleVerdict,
} from '@/server/store/testing/batches';
import { onBothDatabases, writerFor } from '@/server/store/testing/on-both-databases';
import { metricsPage } from './metrics-page';

const deliveries = [{ receiver: 'team', isSender: true, delivered: 4, failed: 2, failing: 1 }];
const broken = (name, rule) =>
  sampleResource(name, { verdict: sampleVerdict({ findings: [sampleFinding({ rule })] }) });

async function scrape(store, guard = { hasSignIn: false }, headers = {}) {
  const page = metricsPage({ store, deliveries }, guard);
  return page(new Headers(headers)).catch((problem) => problem.toResponse());
}

onBothDatabases((fixture) => {
  it('counts findings, leaves out uploads, and has all that the rules and the dashboard use', async () => {
    const kind = { group: 'example.com', kind: 'Pipe', plural: 'pipes', state: 'listed' };
    const resources = [broken('a', 'flapping'), broken('b', 'flapping'), broken('c', 'error-logs')];
    await fixture.commit(resources, { kinds: [{ ...kind, selected: true, custom: true }] });
    await fixture.store.addMute(EVERYTHING, { rule: 'error-logs', reason: 'known' });
    const upload = await writerFor(fixture.store, 'uploaded', { owner: null, bytes: 1 });
    await upload.commit(sampleBatch([broken('d', 'flapping')]));

    const text = await (await scrape(fixture.store)).text();
    const prod = 'cluster="prod",source="prod"';
    const pipes = 'group="example.com",kind="Pipe",namespace="default"';
    expect(text.split('\n')).toEqual(
      expect.arrayContaining([
        `crosscheck_findings{${prod},rule="flapping",severity="critical",muted="false"} 2`,
        `crosscheck_findings{${prod},rule="error-logs",severity="critical",muted="true"} 1`,
        `crosscheck_resources{${prod},state="ready"} 3`,
        `crosscheck_kind_resources{${prod},${pipes},state="ready"} 3`,
        `crosscheck_kind_findings{${prod},${pipes},severity="critical"} 2`,
        expect.stringMatching(/^crosscheck_problem_resources{.*rule="flapping".*name="a"} 1$/),
        `crosscheck_source_state{${prod},state="live"} 1`,
        'crosscheck_alert_requests_total{receiver="team",outcome="failed"} 2',
      ]),
    );
    expect(text).not.toContain('uploaded');
    for (const file of ['prometheus-rules.yaml', 'grafana-dashboard.json']) {
      const used = readFileSync(`deploy/${file}`, 'utf8').match(/crosscheck_\w+/g);
      for (const name of used) expect(text).toMatch(new RegExp(`^${name}[{ ]`, 'm'));
    }
  });
});

it('bounds the series of a cluster, keeps the worst, and counts the rest', async () => {
  const place = (namespace, state) => ({
    source: 's1',
    group: 'x',
    kind: 'Pipe',
    namespace,
    state,
    count: 1,
  });
  const places = Array.from({ length: 2500 }, (_, index) => place(`team-${index}`, 'ready'));
  places.push(place('last', 'failed'));
  const response = await scrape({
    sources: async () => [
      { key: 's1', cluster: 'prod', type: 'cluster', state: 'live', ready: true },
    ],
    kinds: async () => [],
    statistics: async () => ({ findings: [], places, committedAt: new Map() }),
    inbox: async () => ({ problems: [], total: 0 }),
  });
  const text = await response.text();
  expect(text.match(/^crosscheck_kind_resources/gm)).toHaveLength(2000);
  expect(text).toContain('namespace="last",state="failed"} 1');
  expect(text).toContain('metric="kind_resources"} 501');
  expect(text).toContain('source="s1",state="ready"} 2500');
});

it('still answers when the database does not', async () => {
  const fail = () => Promise.reject(new Error('down'));
  const response = await scrape({ sources: fail, kinds: fail, statistics: fail });
  expect(await response.text()).toContain('crosscheck_database_up 0');
});

it.each([
  [{ hasSignIn: true }, 'Bearer sesame', 403],
  [{ hasSignIn: true, token: { env: 'METRICS_TOKEN' } }, 'Bearer sesame', 200],
  [{ hasSignIn: true, token: { env: 'METRICS_TOKEN' } }, 'Bearer other', 401],
  [{ hasSignIn: false, token: { env: 'METRICS_TOKEN' } }, '', 401],
])('guarded by %j, answers %j with %i', async (guard, authorization, status) => {
  vi.stubEnv('METRICS_TOKEN', 'sesame');
  expect((await scrape(undefined, guard, { authorization })).status).toBe(status);
});
