import { Gauge } from 'prom-client';
import type { Registry } from 'prom-client';
import type { Inbox, KindSummary, Source } from '@/lib/api/overview';
import { groupBy } from '@/lib/model/group-by';
import { SOURCE_STATES } from '@/lib/model/observation';
import { SECOND } from '@/lib/model/time';
import { REPORTED_STATES, SEVERITIES } from '@/lib/model/verdict';
import type { Statistics } from '@/server/store/findings/list';
import { EVERYTHING } from '@/server/store/scope';
import type { StoreReader } from '@/server/store/store';

export type MeasuredStore = Pick<StoreReader, 'sources' | 'kinds' | 'statistics' | 'inbox'>;

/** What the store knows of one cluster. */
interface Cluster extends Pick<Statistics, 'findings' | 'places'> {
  source: Source;
  kinds: KindSummary[];
  inbox: Inbox;
  committedAt?: number;
}

type Labels = Record<string, string>;
type Sample = [Labels, number];

/** These two bound the series of one cluster, so that it cannot overwhelm a Prometheus. */
const MOST_SERIES_BY_KIND = 2000;
const MOST_PROBLEMS = 200;

const HELP = {
  findings: 'Open findings.',
  resources: 'Resources, by the state that they report.',
  kind_findings: 'Open findings that are not muted, by kind and namespace.',
  kind_resources: 'Resources by kind, namespace and the state that they report.',
  problem_resources: 'How many resources an open problem has.',
  problem_start_time_seconds: 'When an open problem began.',
  series_omitted: 'Series that were left out of a metric to bound its size.',
  kinds: 'Selected kinds, by how well they are watched.',
  source_state: '1 for the state that the source is in.',
  source_ready: 'Whether everything has been judged once.',
  source_stale_seconds: 'How long the source has been stale, or 0.',
  source_commit_age_seconds: "Time since its collector's last commit.",
};
type Samples = Record<keyof typeof HELP, Sample[]>;

export function addGauge(
  registry: Registry,
  name: string,
  help: string,
  labelNames: string[] = [],
): Gauge {
  return new Gauge({ name: `crosscheck_${name}`, help, labelNames, registers: [registry] });
}

/** Adds up the rows that agree in these labels, and keeps their order. */
function sumBy<Row extends { count: number }>(
  rows: Row[],
  ...names: (keyof Row & string)[]
): Sample[] {
  const labelsOf = (row: Row): string =>
    JSON.stringify(Object.fromEntries(names.map((name) => [name, String(row[name])])));
  return [...groupBy(rows, labelsOf)].map(([labels, alike]) => [
    JSON.parse(labels) as Labels,
    alike.reduce((sum, { count }) => sum + count, 0),
  ]);
}

function samplesOf({ source, findings, places, kinds, inbox, committedAt }: Cluster): Samples {
  const worstFindings = SEVERITIES.flatMap((severity) =>
    findings.filter((row) => row.severity === severity && !row.muted),
  );
  const worstPlaces = REPORTED_STATES.flatMap((state) =>
    places.filter((row) => row.state === state),
  );
  const kindFindings = sumBy(worstFindings, 'group', 'kind', 'namespace', 'severity');
  const kindResources = sumBy(worstPlaces, 'group', 'kind', 'namespace', 'state');
  const beyondBound = ({ length }: Sample[]): number => Math.max(0, length - MOST_SERIES_BY_KIND);
  const zeroes = REPORTED_STATES.map((state) => ({ state, count: 0 }));
  const selected = kinds.filter((kind) => kind.selected).map(({ state }) => ({ state, count: 1 }));
  const inState = Math.max(0, Date.parse(source.now) - Date.parse(source.since));
  return {
    findings: sumBy(findings, 'rule', 'severity', 'muted'),
    resources: sumBy([...zeroes, ...places], 'state'),
    kind_findings: kindFindings.slice(0, MOST_SERIES_BY_KIND),
    kind_resources: kindResources.slice(0, MOST_SERIES_BY_KIND),
    problem_resources: inbox.problems.map(({ id, rule, severity, count, resources: [first] }) => {
      const where = {
        kind: first?.kind ?? '',
        namespace: first?.namespace ?? '',
        name: first?.name ?? '',
      };
      return [{ problem: id, rule: rule ?? 'failure', severity, ...where }, count];
    }),
    problem_start_time_seconds: inbox.problems.map(({ id, since }) => [
      { problem: id },
      Date.parse(since) / SECOND,
    ]),
    series_omitted: [
      [{ metric: 'kind_findings' }, beyondBound(kindFindings)],
      [{ metric: 'kind_resources' }, beyondBound(kindResources)],
      [{ metric: 'problem_resources' }, inbox.total - inbox.problems.length],
    ],
    kinds: sumBy(selected, 'state'),
    source_state: SOURCE_STATES.filter((state) => state !== 'capture').map((state) => [
      { state },
      Number(state === source.state),
    ]),
    source_ready: [[{}, Number(source.ready)]],
    source_stale_seconds: [[{}, source.state === 'stale' ? inState / SECOND : 0]],
    source_commit_age_seconds: committedAt
      ? [[{}, Math.max(0, Date.now() - committedAt) / SECOND]]
      : [],
  };
}

async function readClusters(store: MeasuredStore): Promise<Cluster[]> {
  const [sources, statistics, kinds] = await Promise.all([
    store.sources(EVERYTHING),
    store.statistics(EVERYTHING),
    store.kinds(EVERYTHING),
  ]);
  const clusters: Cluster[] = [];
  for (const source of sources.filter(({ type }) => type !== 'capture')) {
    const isOwn = (row: { source: string }): boolean => row.source === source.key;
    clusters.push({
      source,
      findings: statistics.findings.filter(isOwn),
      places: statistics.places.filter(isOwn),
      kinds: kinds.filter(isOwn),
      inbox: await store.inbox(EVERYTHING, { source: source.key, limit: MOST_PROBLEMS }),
      committedAt: statistics.committedAt.get(source.key),
    });
  }
  return clusters;
}

/** If the database is down, that is reported as a metric, and the scrape still succeeds. */
export async function measureStore(registry: Registry, store: MeasuredStore): Promise<void> {
  const clusters = await readClusters(store).catch(() => undefined);
  addGauge(registry, 'database_up', 'Whether the database answered.').set(clusters ? 1 : 0);
  const gauges = new Map<string, Gauge>();
  for (const cluster of clusters ?? []) {
    const samples = samplesOf(cluster);
    for (const name of Object.keys(HELP) as (keyof Samples)[]) {
      for (const [own, value] of samples[name]) {
        const labels = { cluster: cluster.source.cluster, source: cluster.source.key, ...own };
        const gauge = gauges.get(name) ?? addGauge(registry, name, HELP[name], Object.keys(labels));
        gauges.set(name, gauge);
        gauge.set(labels, value);
      }
    }
  }
}
