import { setTimeout as sleep } from 'node:timers/promises';
import { MINUTE, formatDuration, formatTime } from '@/lib/model/time';
import { withLocalLogs } from '@/server/collector/local-logs';
import type { SourceStatus } from '@/server/engine/batch';
import { Engine } from '@/server/engine/engine';
import { settle } from '@/server/engine/settle';
import { isPluginRunning } from '@/server/sources/cluster/client/exec-plugin';
import { createClusterSources } from '@/server/sources/cluster/cluster-sources';
import type { LiveSource } from '@/server/sources/source';
import { UserError } from '@/server/common/user-error';
import type { Judgement, JudgeOptions } from './judgement';
import type { ProgressLine } from './progress-line';
import { Rollout } from './scan-rollout';

const DEFAULT_TIMEOUT = 2 * MINUTE;
const READ_INTERVAL = 25;
const WAIT_INTERVAL = 250;
const FORBIDDEN_ADVICE =
  'A kind that cannot be read may hold a failed resource. Allow it (see crosscheck doctor), name the namespaces that you may read with --namespace, or leave it out with --select or --exclude.';

interface Watched {
  source: LiveSource;
  engine: Engine;
  rollout?: Rollout;
  status?: SourceStatus;
}

export async function judgeLive(options: JudgeOptions, progress: ProgressLine): Promise<Judgement> {
  const found = await createClusterSources(options.config.cluster);
  const sources = found.map((source, index) =>
    index === 0 ? withLocalLogs(source, options.localLogs ?? []) : source,
  );
  try {
    return await watchUntilDone(
      sources.map((source) => startWatching(source, options)),
      options,
      progress,
    );
  } finally {
    await Promise.all(sources.map((source) => source.stop()));
  }
}

function startWatching(source: LiveSource, { config, at, wait }: JudgeOptions): Watched {
  const engine = new Engine({
    identity: source.identity,
    now: () => at ?? source.now(),
    settings: config.settings,
    want: (demand) => source.want(demand),
    horizon: at,
    keepsHistory: false,
  });
  const rollout = wait && new Rollout(config.settings.profiles, source.now());
  source.start((observations) => {
    rollout?.observe(observations);
    engine.observe(observations);
  });
  return { source, engine, rollout };
}

async function watchUntilDone(
  clusters: Watched[],
  options: JudgeOptions,
  progress: ProgressLine,
): Promise<Judgement> {
  const { wait } = options;
  const patience = wait?.duration ?? options.timeout ?? DEFAULT_TIMEOUT;
  const deadline = performance.now() + patience;
  const show = (text: string): void => {
    // The line would erase a plugin's prompt, and whatever has been typed at it.
    if (!isPluginRunning()) progress.show(text);
  };
  for (;;) {
    settle(clusters.map(({ engine }) => engine)).forEach((batches, index) => {
      const cluster = clusters[index];
      if (cluster) cluster.status = batches.at(-1)?.status ?? cluster.status;
    });
    const left = deadline - performance.now();
    // While waiting for a deploy, an API server that has gone may well come back.
    const isOver = clusters.every(
      ({ status }) => isRead(status) || (!wait && status?.state === 'stale'),
    );
    if (isOver || left <= 0) {
      const judgement = judgementOf(clusters, options, patience);
      const mayChange = clusters.some(
        ({ engine, source, rollout }) =>
          engine.unreadableKinds('failing').length > 0 ||
          rollout?.mayGetFirstStatus(engine, source.now()),
      );
      if (left <= 0 || !wait || (!mayChange && wait.isDone(judgement)))
        return usable(judgement, clusters);
      show(`Waiting ${formatDuration(left)} more; not ready: ${judgement.unsettled?.size}`);
    } else {
      show(
        `Reading ${clusters.flatMap(({ status }) => status?.unread ?? []).join(', ') || 'the cluster'}`,
      );
    }
    await sleep(isOver ? WAIT_INTERVAL : READ_INTERVAL);
  }
}

function isRead(status: SourceStatus | undefined): boolean {
  return status?.state === 'live' && status.ready && status.unread.length === 0;
}

function judgementOf(clusters: Watched[], options: JudgeOptions, patience: number): Judgement {
  const { at, wait } = options;
  const prefix = ({ source }: Watched): string =>
    clusters.length > 1 ? `${source.identity.cluster}: ` : '';
  const unsettled = clusters.flatMap(
    ({ engine, rollout }) => rollout?.unsettledAmong(engine.judged()) ?? [],
  );
  return {
    at: at ?? Math.max(...clusters.map(({ source }) => source.now())),
    clusters: clusters.map(({ source, engine }) => ({ identity: source.identity, engine })),
    warnings: clusters.flatMap((cluster) =>
      warningsOf(cluster, options).map((text) => prefix(cluster) + text),
    ),
    faults: clusters.flatMap((cluster) =>
      isRead(cluster.status)
        ? kindFaultsOf(cluster, options).map((text) => prefix(cluster) + text)
        : [faultOf(cluster, patience)],
    ),
    unsettled: wait && new Set(unsettled),
  };
}

/** A forbidden kind is only a warning, unless the scan vouches for every kind or can read none. */
function kindFaultsOf({ engine }: Watched, { needsEveryKind }: JudgeOptions): string[] {
  const failing = engine.unreadableKinds('failing');
  const forbidden = engine.unreadableKinds('forbidden');
  if (forbidden.length === 0 || (!needsEveryKind && engine.judged().length > 0)) return failing;
  return [...failing, ...forbidden, FORBIDDEN_ADVICE];
}

function warningsOf(cluster: Watched, options: JudgeOptions): string[] {
  const faults = kindFaultsOf(cluster, options);
  const all = [...cluster.engine.unreadableKinds('forbidden'), ...(cluster.status?.warnings ?? [])];
  return all.filter((text) => !faults.includes(text));
}

function faultOf({ source, engine, status }: Watched, patience: number): string {
  const name = `cluster ${source.identity.cluster}`;
  if (status?.state === 'live') {
    return `${name} was not read whole in ${formatDuration(patience)}; unread: ${status.unread.join(', ')}`;
  }
  const why = status?.why ?? `no answer in ${formatDuration(patience)}`;
  if (!status || engine.judged().length === 0) return `${name} cannot be read: ${why}`;
  return `${name} has been stale since ${formatTime(status.since)}: ${why}`;
}

function usable(judgement: Judgement, clusters: Watched[]): Judgement {
  const { faults } = judgement;
  if (faults.length > 0 && clusters.every(({ engine }) => engine.judged().length === 0)) {
    throw new UserError(faults.join('\n  '));
  }
  return judgement;
}
