import { CapturedCluster } from '@/lib/capture/captured-cluster';
import type { CaptureFilter } from '@/lib/capture/capture-selection';
import { clusterNamer } from '@/lib/capture/cluster-names';
import { latest } from '@/lib/model/extremes';
import { groupBy } from '@/lib/model/group-by';
import { parseLabelSelector } from '@/lib/model/label-selector';
import type { Time } from '@/lib/model/time';
import type { ExportedSource } from './export-reader';
import type { ClusterOptions } from '@/server/config/config';
import { UserError } from '@/server/common/user-error';
import { LogPass } from './log-pass';
import type { LogSink } from './log-pass';
import { ObjectPass } from './object-pass';
import { inputName, storedFilesOf } from './stored-files';
import type { CaptureInput, StoredFile } from './stored-files';
import { FileWalk } from './walk-files';
import type { FileVisitor } from './walk-files';

export interface CaptureProgress {
  /** A capture is read twice: for its objects, then for its logs. */
  pass: 'objects' | 'logs';
  /** Of the inputs as they are stored, so before unpacking. */
  bytes: number;
  totalBytes: number;
  file: string;
}

export interface ReadingOptions {
  /** The selection, as for a live cluster. The first of `clusterNames` replaces the input's name. */
  cluster?: Partial<ClusterOptions>;
  onProgress?: (progress: CaptureProgress) => void;
}

/** A capture whose objects have been read, and whose logs have not. */
export interface OpenCapture {
  clusters: Map<string, CapturedCluster>;
  exported: ExportedSource[];
  filter: CaptureFilter;
  /** When it was finished, if it says so. */
  statedTime?: Time;
  /** The same from a file's name, whose zone is unknown. */
  localTime?: Time;
  warnings: Set<string>;
  readLogs(sinkFor: (cluster: string) => LogSink | undefined): Promise<void>;
}

const KNOWN_EXTENSIONS = /(?<=.)(?:\.(?:tar|tgz|gz|zip|ya?ml|jsonl?|txt|md|log))+$/i;
const MOST_CAUSES = 5;

export async function openCapture(
  inputs: CaptureInput[],
  options: ReadingOptions,
): Promise<OpenCapture> {
  const filter = filterOf(options.cluster);
  const warnings = new Set<string>();
  const warn = (text: string): void => void warnings.add(text);
  let stored: StoredFile[] = [];
  for (const input of inputs) stored = stored.concat(await storedFilesOf(input, warn));

  const totalBytes = stored.reduce((total, { size }) => total + size, 0);
  const progress =
    (pass: CaptureProgress['pass']): FileVisitor['progress'] =>
    (bytes, file) =>
      options.onProgress?.({ pass, bytes, totalBytes, file });
  const objects = new ObjectPass(warn, progress('objects'));
  await new FileWalk(objects).over(stored);
  objects.end();

  const names = inputs.map(inputName);
  const fallback =
    options.cluster?.clusterNames?.[0] ?? (names[0] ?? '').replace(KNOWN_EXTENSIONS, '');
  const clusterOf = clusterNamer(
    objects.files.map(({ path }) => path),
    fallback,
  );
  const { files, exported, localTime } = objects;
  const clusters = new Map<string, CapturedCluster>();
  for (const [name, own] of groupBy(files, ({ path }) => clusterOf(path))) {
    const cluster = new CapturedCluster(own, filter, warn);
    if (!cluster.isEmpty) clusters.set(name, cluster);
  }
  if (clusters.size + exported.length === 0) throw nothingToJudge(names, objects, [...warnings]);

  const readLogs: OpenCapture['readLogs'] = async (sinkFor) => {
    if (options.cluster?.logs === false) return;
    const sinkOf = (path: string): LogSink | undefined => {
      const sink = sinkFor(clusterOf(path));
      if (!sink) warn(`${path}: left out, as it is in no folder of a cluster that has objects`);
      return sink;
    };
    const groupIn = (path: string): string | undefined =>
      clusters.get(clusterOf(path))?.groupsOfFiles.get(path);
    const logs = new LogPass(objects.logPaths, sinkOf, groupIn, warn, progress('logs'));
    await new FileWalk(logs).over(stored);
  };
  // Emptied, because the pass lives on until the logs are read.
  const statedTime = latest(files.splice(0).map(({ takenAt }) => takenAt));
  return { clusters, exported, filter, statedTime, localTime, warnings, readLogs };
}

function filterOf({
  selection,
  namespaces = [],
  selector = '',
}: Partial<ClusterOptions> = {}): CaptureFilter {
  const labels = parseLabelSelector(selector);
  if (!labels) throw new UserError(`${selector} is not a label selector, such as team=a,tier!=web`);
  return { selection: selection ?? { select: [], exclude: [] }, namespaces, labels };
}

function nothingToJudge(names: string[], objects: ObjectPass, warnings: string[]): UserError {
  const causes = warnings
    .slice(0, MOST_CAUSES)
    .map((warning) => `\n  ${warning}`)
    .join('');
  const hasOnlyEvidence =
    objects.logPaths.size > 0 ||
    objects.files.some(({ pieces }) => pieces[0]?.type === 'event-row');
  const advice = hasOnlyEvidence
    ? '; logs and events need the output of kubectl get -o yaml beside them'
    : '';
  return new UserError(`no Kubernetes objects in ${names.join(', ')}${advice}${causes}`);
}
