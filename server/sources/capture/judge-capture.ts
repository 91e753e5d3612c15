import { earliestTaken } from '@/lib/capture/aged-events';
import { placeLocalTime } from '@/lib/capture/capture-time';
import { latest } from '@/lib/model/extremes';
import { SECOND, formatTime } from '@/lib/model/time';
import type { Time } from '@/lib/model/time';
import type { LocalLog } from '@/server/config/flags';
import type { Batch } from '@/server/engine/batch';
import type { Engine } from '@/server/engine/engine';
import { settle } from '@/server/engine/settle';
import type { RestoredCluster } from './restore-export';
import type { SourceIdentity } from '@/server/sources/source';
import { UserError } from '@/server/common/user-error';
import type { CaptureInput } from './stored-files';
import { ClusterJudge } from './cluster-judge';
import type { JudgingOptions } from './cluster-judge';
import { readLocalLogs } from './log-pass';
import { openCapture } from './open-capture';
import type { OpenCapture, ReadingOptions } from './open-capture';

export interface CaptureOptions extends JudgingOptions, ReadingOptions {
  /** Logs from outside the capture, about its first cluster. */
  localLogs?: LocalLog[];
}

export interface JudgedCluster {
  identity: SourceIdentity;
  engine: Engine;
  /** To be committed in order. */
  batches: Batch[];
}

export interface JudgedCapture {
  /** The time that it was judged as of. */
  at: Time;
  /** Set where neither the user nor the capture said when it was taken. */
  timeNotice?: string;
  clusters: JudgedCluster[];
  /** The clusters of the exports among the inputs. */
  restored: RestoredCluster[];
  /** About its files. Each cluster's status has them too. */
  warnings: string[];
}

async function restoreExports(
  { exported, filter, warnings, clusters }: OpenCapture,
  { at, localLogs = [], cluster, keySalt }: CaptureOptions,
): Promise<RestoredCluster[]> {
  if (exported.length === 0) return [];
  if (at !== undefined || (localLogs.length > 0 && clusters.size === 0)) {
    throw new UserError(
      'an export keeps the verdicts that were stored, so --at and --logs cannot be given with it',
    );
  }
  const { restore } = await import('./restore-export');
  const names = clusters.size === 0 ? cluster?.clusterNames : undefined;
  const restored = exported.map((source, index) =>
    restore(source, { cluster: names?.[index], keySalt, filter, warnings: [...warnings] }),
  );
  // The same export may be there twice, packed and unpacked.
  return [...new Map(restored.map((one) => [one.identity.key, one])).values()];
}

function noticeOfUnknownTime(newest: Time | undefined): string {
  const when =
    newest === undefined
      ? 'as if it were taken now'
      : `as of its newest timestamp, ${formatTime(newest - (newest % SECOND))}`;
  return `The input does not say when it was taken, so it is judged ${when}. Anything shown as pending may since have become a finding.`;
}

/** Throws a UserError if the inputs hold no object, or go past a limit. */
export async function judgeCapture(
  inputs: CaptureInput[],
  options: CaptureOptions,
): Promise<JudgedCapture> {
  const capture = await openCapture(inputs, options);
  const restored = await restoreExports(capture, options);
  const stated = capture.statedTime;
  let now = options.at ?? stated ?? Date.now();
  const isUndated =
    (options.at ?? stated ?? capture.localTime) === undefined &&
    [...capture.clusters.values()].some(({ auditedUntil }) => auditedUntil === undefined);

  const judges = new Map<string, ClusterJudge>();
  for (const [cluster, captured] of capture.clusters) {
    const name = { cluster, isOnlyOne: capture.clusters.size === 1 };
    judges.set(cluster, new ClusterJudge(name, captured, () => now, { ...options, isUndated }));
  }
  const all = [...judges.values()];
  const inferTime = (): Time | undefined => {
    const newest = latest(
      all.flatMap(({ engine, captured }) => [
        engine.newestEvidence,
        captured.auditedUntil,
        earliestTaken(captured.agedEvents),
      ]),
    );
    return capture.localTime === undefined ? newest : placeLocalTime(capture.localTime, newest);
  };

  for (const judge of all) judge.sendObjects();
  // Some log formats leave out the year, and take it from the present.
  now = options.at ?? stated ?? inferTime() ?? now;
  await capture.readLogs((cluster) => judges.get(cluster));
  if (all[0]) await readLocalLogs(options.localLogs ?? [], all[0]);
  // Taken before `finish`, which dates the rows of a table of events from the present.
  const inferred = inferTime();
  now = options.at ?? stated ?? inferred ?? now;

  for (const judge of all) judge.finish(stated ?? now);
  const first = all.map((judge) => judge.judge());
  const timeNotice = isUndated ? noticeOfUnknownTime(inferred) : undefined;
  const judged = all.flatMap(({ engine }) => engine.judged());
  // The time bears on the verdict where a grace period was still running at it.
  const isLate = timeNotice !== undefined && judged.some(({ verdict }) => verdict.pending?.length);
  const warnings = [...(isLate ? [timeNotice] : []), ...capture.warnings];
  for (const { engine } of all) engine.observe(warnings.map((text) => ({ type: 'warning', text })));
  const batches = settle(all.map(({ engine }) => engine));
  const clusters = all.map(({ identity, engine }, index) => ({
    identity,
    engine,
    batches: [...(first[index] ?? []), ...(batches[index] ?? [])],
  }));
  const hasDeleted = first.flat().some(({ resources }) => resources.length > 0);
  const isEmpty = restored.length === 0 && judged.length === 0 && !hasDeleted;
  // The resources may be in just that part of the capture which is broken.
  if (isEmpty && warnings.length > 0) {
    const lines = ['there is no custom resource in what could be read', ...warnings.slice(0, 5)];
    throw new UserError(lines.join('\n  '));
  }
  const exportedAt = clusters.length > 0 ? undefined : latest(capture.exported.map(({ at }) => at));
  return { at: exportedAt ?? now, timeNotice, clusters, restored, warnings };
}
