import { isNamedAsLog, logPlaceOf } from '@/lib/capture/layout';
import type { LogPlace } from '@/lib/capture/layout';
import { LIMITS } from '@/lib/capture/limits';
import { LogUnwrapper } from '@/lib/capture/log-lines';
import type { LogSource } from '@/lib/capture/log-lines';
import type { LogLine, LogOrigin } from '@/lib/model/observation';
import type { LocalLog } from '@/server/config/flags';
import { UserError } from '@/server/common/user-error';
import { splitFile } from './split-file';
import { causeOf, chunksOf } from './stored-files';
import { peek, readLines, textOf } from './text-lines';
import type { Peeked } from './text-lines';
import type { FileVisitor } from './walk-files';

export interface LogSink {
  lines(origin: LogOrigin, lines: LogLine[]): void;
  ended(origin: LogOrigin, dropped: number): void;
}

/** Characters handed on at once. */
const BATCH_SIZE = 64 * 1024;
const PREVIOUS_IN_NAME = /[._-]previous$/;

function originOfPlace({ namespace, pod, container, run }: LogPlace): LogOrigin {
  const name = [namespace, pod, container].filter(Boolean).join('/');
  return { id: run ? `${name} (${run})` : name, namespace, pod, container };
}

function originOfFile(path: string): LogOrigin {
  const name = path.slice(path.lastIndexOf('/') + 1).replace(/\.gz$/, '');
  return { id: path, pod: name.replace(/\.[^.]*$/, '').replace(PREVIOUS_IN_NAME, '') };
}

/** Sorts the log lines of one file by where they came from. */
class FileLogs {
  private readonly unwrapper = new LogUnwrapper();
  private readonly batches = new Map<string, { origin: LogOrigin; lines: LogLine[] }>();
  private size = 0;
  private shortened = 0;

  constructor(
    private readonly fileOrigin: LogOrigin,
    private readonly sink: LogSink,
  ) {}

  take(raw: string, around?: LogSource): void {
    const unwrapped = this.unwrapper.unwrap(raw.slice(0, LIMITS.line));
    if (raw.length > LIMITS.line) this.shortened++;
    if (!unwrapped) return;
    const source = unwrapped.source
      ? { namespace: around?.namespace, ...unwrapped.source }
      : around;
    const origin = source ? originOfPlace(source) : this.fileOrigin;
    const batch = this.batches.get(origin.id);
    if (batch) batch.lines.push(unwrapped.line);
    else this.batches.set(origin.id, { origin, lines: [unwrapped.line] });
    this.size += raw.length + 1;
    if (this.size > BATCH_SIZE) this.send();
  }

  end(): void {
    this.send();
    for (const { origin } of this.batches.values()) this.sink.ended(origin, this.shortened);
  }

  private send(): void {
    for (const batch of this.batches.values()) {
      if (batch.lines.length > 0) this.sink.lines(batch.origin, batch.lines.splice(0));
    }
    this.size = 0;
  }
}

async function readLogFile(content: Peeked, origin: LogOrigin, sink: LogSink): Promise<void> {
  const logs = new FileLogs(origin, sink);
  await readLines(content, (line) => logs.take(line), LIMITS.line + 1).finally(() => logs.end());
}

async function readLocalLog({ group, file }: LocalLog, sink: LogSink): Promise<void> {
  const source = chunksOf(file);
  try {
    const content = await peek(source);
    if (textOf(content.head) === undefined)
      throw new Error('it is not text; if it is packed, unpack it first');
    await readLogFile(content, { ...originOfFile(file), group }, sink);
  } catch (error) {
    throw new UserError(`cannot read ${file}: ${causeOf(error)}`);
  } finally {
    source.return(undefined);
  }
}

export async function readLocalLogs(logs: LocalLog[], sink: LogSink): Promise<void> {
  for (const log of logs) await readLocalLog(log, sink);
}

/** The second reading of a capture, which streams its logs and keeps none. */
export class LogPass implements FileVisitor {
  /** The files with logs, and the archives that hold them. */
  private readonly wanted = new Set<string>();

  constructor(
    logPaths: Iterable<string>,
    private readonly sinkFor: (path: string) => LogSink | undefined,
    /** The API group of the resources that were pasted into the same file as a log. */
    private readonly groupIn: (path: string) => string | undefined,
    readonly warn: FileVisitor['warn'],
    readonly progress: FileVisitor['progress'],
  ) {
    for (const path of logPaths) {
      for (let end = path.length; end > 0; end = path.lastIndexOf('/', end - 1))
        this.wanted.add(path.slice(0, end));
    }
  }

  wants(path: string): boolean {
    return this.wanted.has(path);
  }

  async visit(path: string, content: Peeked): Promise<void> {
    const sink = this.sinkFor(path);
    if (!sink || !textOf(content.head)) return;
    const place = logPlaceOf(path);
    if (place) return readLogFile(content, originOfPlace(place), sink);

    const logs = new FileLogs({ ...originOfFile(path), group: this.groupIn(path) }, sink);
    await splitFile(path, content, {
      log: (line, source) => logs.take(line, source),
      prose: isNamedAsLog(path) ? (line) => logs.take(line) : undefined,
    }).finally(() => logs.end());
  }
}
