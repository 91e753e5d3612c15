import type { Gauge, Registry } from 'prom-client';
import type { KindSummary, Source } from '@/lib/api/overview';
import { SOURCE_STATES } from '@/lib/model/observation';
import { SECOND } from '@/lib/model/time';
import { REPORTED_STATES } from '@/lib/model/verdict';
import type { Statistics } from '@/server/store/findings/list';
import { EVERYTHING } from '@/server/store/scope';
import type { StoreReader } from '@/server/store/store';
import { addGauge } from './add-gauge';

export type MeasuredStore = Pick<StoreReader, 'sources' | 'kinds' | 'statistics'>;

type Gauges = Record<
  'findings' | 'resources' | 'kinds' | 'state' | 'ready' | 'staleFor' | 'commitAge',
  Gauge
>;

const LIVE_STATES = SOURCE_STATES.filter((state) => state !== 'capture');

/** Every label but a source's has a closed set of values: no kind, namespace or name. */
function createGauges(registry: Registry): Gauges {
  const gauge = (name: string, help: string, ...labels: string[]): Gauge =>
    addGauge(registry, name, help, ['cluster', 'source', ...labels]);
  return {
    findings: gauge('findings', 'Open findings.', 'rule', 'severity', 'muted'),
    resources: gauge('resources', 'Resources, by the state that they report.', 'state'),
    kinds: gauge('kinds', 'Selected kinds, by how well they are watched.', 'state'),
    state: gauge('source_state', '1 for the state that the source is in.', 'state'),
    ready: gauge('source_ready', 'Whether everything has been judged once.'),
    staleFor: gauge('source_stale_seconds', 'How long the source has been stale, or 0.'),
    commitAge: gauge('source_commit_age_seconds', "Time since its collector's last commit."),
  };
}

function measureHealth(gauges: Gauges, source: Source, { committedAt }: Statistics): void {
  const labels = { cluster: source.cluster, source: source.key };
  for (const state of LIVE_STATES) {
    gauges.state.set({ ...labels, state }, Number(state === source.state));
  }
  gauges.ready.set(labels, Number(source.ready));
  const inState = Math.max(0, Date.parse(source.now) - Date.parse(source.since));
  gauges.staleFor.set(labels, source.state === 'stale' ? inState / SECOND : 0);
  const at = committedAt.get(source.key);
  if (at !== undefined) gauges.commitAge.set(labels, Math.max(0, Date.now() - at) / SECOND);
}

function measureContent(
  gauges: Gauges,
  { cluster, key }: Source,
  { findings }: Statistics,
  kinds: KindSummary[],
): void {
  const labels = { cluster, source: key };
  for (const { rule, severity, muted, count } of findings.filter(({ source }) => source === key)) {
    gauges.findings.inc({ ...labels, rule, severity, muted: String(muted) }, count);
  }
  for (const kind of kinds.filter(({ source }) => source === key)) {
    if (kind.selected) gauges.kinds.inc({ ...labels, state: kind.state });
    for (const state of REPORTED_STATES) {
      gauges.resources.inc({ ...labels, state }, kind.counts[state]);
    }
  }
}

/** A database that is down is a measurement too, and must not cost the others. */
export async function measureStore(registry: Registry, store: MeasuredStore): Promise<void> {
  const read = await Promise.all([
    store.sources(EVERYTHING),
    store.statistics(EVERYTHING),
    store.kinds(EVERYTHING),
  ]).catch(() => undefined);
  addGauge(registry, 'database_up', 'Whether the database answered.').set(read ? 1 : 0);
  if (!read) return;

  const [sources, statistics, kinds] = read;
  const gauges = createGauges(registry);
  for (const source of sources.filter(({ type }) => type !== 'capture')) {
    measureHealth(gauges, source, statistics);
    measureContent(gauges, source, statistics, kinds);
  }
}
