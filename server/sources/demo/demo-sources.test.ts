import { afterAll, beforeAll, describe, expect, it, vi } from 'vitest';
import { MINUTE } from '@/lib/model/time';
import { loadProfiles } from '@/server/config/load-profiles';
import { Engine } from '@/server/engine/engine';
import { settle } from '@/server/engine/settle';
import { APPS } from './crowd/apps';
import { createDemoSources } from './demo-sources';

const OPENING = Date.parse('2025-03-04T12:00:00Z');
const PATIENCE = 120_000;

let present = OPENING;
const sources = createDemoSources(() => present);
const settings = { profiles: await loadProfiles({ paths: [], builtIn: true }), rules: {} };
const engines = sources.map((source) => {
  const { identity } = source;
  return new Engine({ identity, settings, now: () => source.now(), want: (d) => source.want(d) });
});

async function judgedAt(time) {
  present = time;
  await vi.waitUntil(() => sources.every((source) => source.now() === time), { timeout: PATIENCE });
  settle(engines);
  return engines.flatMap((engine) => engine.judged());
}

function leadingFindings(resources) {
  return resources.flatMap(({ cluster, key, verdict }) => {
    const name = key.kind === 'Namespace' ? '*' : key.name;
    const leading = verdict.findings.filter(({ causedBy }) => !causedBy);
    return leading.map(({ rule }) => `${cluster} ${key.kind} ${name}: ${rule}`);
  });
}

beforeAll(() => {
  sources.forEach((source, index) =>
    source.start((observations) => {
      engines[index].observe(observations);
      engines[index].flush();
    }),
  );
});
afterAll(() => Promise.all(sources.map((source) => source.stop())));

describe('the demo, through the engine', { timeout: PATIENCE }, () => {
  const FEDERATION = 'management Federation north-depot: missing-reference';

  it('shows the incidents and the planted faults, and nothing on the others', async () => {
    const resources = await judgedAt(OPENING);
    expect(resources.length).toBeGreaterThan(140);
    expect(leadingFindings(resources).sort()).toEqual(
      [
        'management Shovel orders: missing-reference',
        FEDERATION,
        'management Certificate partner-gateway: overdue',
        'management RabbitmqCluster telemetry: spec-not-applied',
        'management NamespacePool minimal: starved-pool',
        ...Array(3).fill('management Namespace *: false-success'),
        'bootstrap HeatStack cluster-resources: suspend-ignored',
        'bootstrap HeatStack cluster-resources: competing-controllers',
        'management HeatStack cluster-resources: competing-controllers',
        'management KafkaACL tracking-reads-dispatch: false-success',
        'management Kafka audit-trail: false-success',
        'management Kafka clickstream: error-logs',
        'management ClusterSecretStore branch-office-vault: flapping',
        ...APPS.map(({ name }) => `management ImageRepository ${name}: missing-reference`),
        ...APPS.slice(0, 8).map(({ name }) => `management ScaledObject ${name}: controller-down`),
      ].sort(),
    );
    const critical = resources.filter(
      ({ verdict }) => verdict.findings[0]?.severity === 'critical',
    );
    expect([...new Set(critical.map(({ key }) => key.kind))].sort()).toEqual([
      'Certificate',
      'Federation',
      'HeatStack',
      'ImageRepository',
      'NamespacePool',
      'ScaledObject',
      'Shovel',
    ]);
    const failed = resources.filter(({ verdict }) => verdict.reported === 'failed');
    expect(failed.map(({ key }) => key.name).sort()).toEqual([
      'experiments',
      'reports',
      'returns',
      'spring-sale',
    ]);
  });

  it('repairs an incident, and lets it happen again', async () => {
    expect(leadingFindings(await judgedAt(OPENING + 10 * MINUTE))).not.toContain(FEDERATION);
    expect(leadingFindings(await judgedAt(OPENING + 35 * MINUTE))).toContain(FEDERATION);
  });
});
