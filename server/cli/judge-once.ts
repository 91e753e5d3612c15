import type { CaptureInput } from '@/server/sources/capture/stored-files';
import { judgeCapture } from '@/server/sources/capture/judge-capture';
import { UserError } from '@/server/common/user-error';
import type { Judgement, JudgeOptions } from './judgement';
import { ProgressLine } from './progress-line';

/** A path, or `-` for standard input. */
export function inputsOf(paths: string[]): CaptureInput[] {
  return [...new Set(paths)].map((path) => {
    if (path !== '-') return { path };
    if (process.stdin.isTTY) console.error('Paste the text, then press Ctrl-D.');
    return { name: 'stdin', stream: process.stdin };
  });
}

/** Judges a capture or, with no paths, the live cluster, and stores nothing. */
export async function judgeOnce(paths: string[], options: JudgeOptions): Promise<Judgement> {
  const progress = new ProgressLine(process.stderr);
  try {
    if (paths.length > 0) return await judgePaths(paths, options, progress);
    const { judgeLive } = await import('./judge-live');
    return await judgeLive(options, progress);
  } finally {
    progress.clear();
  }
}

async function judgePaths(
  paths: string[],
  { config, at, localLogs, wait }: JudgeOptions,
  progress: ProgressLine,
): Promise<Judgement> {
  if (wait)
    throw new UserError('--wait watches a live cluster, so it cannot be given with a capture');
  const judged = await judgeCapture(inputsOf(paths), {
    settings: config.settings,
    cluster: config.cluster,
    at,
    localLogs,
    keepsHistory: false,
    onProgress: ({ pass, bytes, totalBytes }) =>
      progress.show(`Reading ${pass}: ${Math.floor((100 * bytes) / totalBytes)}%`),
  });
  const fromEngines = [...judged.clusters, ...judged.restored].flatMap(
    ({ batches }) => batches.at(-1)?.status.warnings ?? [],
  );
  return { ...judged, warnings: [...new Set([...judged.warnings, ...fromEngines])], faults: [] };
}
