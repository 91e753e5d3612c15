import { createWriteStream, existsSync } from 'node:fs';
import { rename, rm, stat } from 'node:fs/promises';
import { pipeline } from 'node:stream/promises';
import { createGzip } from 'node:zlib';
import type { Filter } from '@/lib/api/queries';
import { isCalled, resourceName } from '@/lib/model/selection';
import { exportText } from '@/server/export/export-text';
import { causeOf } from '@/server/sources/capture/stored-files';
import { sqlitePath } from '@/server/store/database/data-folder';
import { openStore } from '@/server/store/open-store';
import { EVERYTHING } from '@/server/store/scope';
import type { Store } from '@/server/store/store';
import { UserError } from '@/server/common/user-error';
import { historyLocation } from './run-service';

export interface ExportFlags {
  dataDir?: string;
  databaseUrl?: string;
  cluster?: string;
  namespace?: string;
  selector?: string;
  output?: string;
}

/** As `kubectl` reads it: a kind or its plural, perhaps with its group, and perhaps a name. */
async function subjectFilter(store: Store, subject: string): Promise<Filter> {
  const [word, name, ...rest] = subject.split('/');
  if (!word || name === '' || rest.length > 0) {
    throw new UserError(`expected KIND or KIND/NAME, such as shovel/orders, and got "${subject}"`);
  }
  const called = (await store.kinds(EVERYTHING)).filter((kind) => isCalled(word, kind));
  const meanings = [...new Set(called.map(resourceName))];
  if (meanings.length > 1)
    throw new UserError(`${word} may be ${meanings.join(' or ')}; say which`);
  if (!called[0]) throw new UserError(`no stored kind is called ${word}`);
  return { group: called[0].group, kind: called[0].kind, name };
}

/** A file that is there stays as it is until the new one is whole. A device is written in place. */
async function writeFile(file: string, text: AsyncIterable<Buffer>): Promise<void> {
  const existing = await stat(file).catch(() => undefined);
  const draft = !existing || existing.isFile() ? `${file}.${process.pid}.partial` : undefined;
  try {
    const target = createWriteStream(draft ?? file, { mode: 0o600 });
    await (file.endsWith('.gz') ? pipeline(text, createGzip(), target) : pipeline(text, target));
    if (draft) await rename(draft, file);
  } catch (error) {
    if (draft) await rm(draft, { force: true }).catch(() => undefined);
    throw error instanceof UserError ? error : cannotWrite(file, error);
  }
}

/** A reader that has seen enough, such as `head`, closes the pipe. */
async function print(text: AsyncIterable<Buffer>): Promise<void> {
  await pipeline(text, process.stdout, { end: false }).catch((error: NodeJS.ErrnoException) => {
    if (error.code === 'EPIPE') return;
    throw error instanceof UserError ? error : cannotWrite('the export', error);
  });
}

function cannotWrite(what: string, error: unknown): UserError {
  return new UserError(`cannot write ${what}: ${causeOf(error)}`);
}

export async function exportHistory(
  subject: string | undefined,
  flags: ExportFlags,
): Promise<void> {
  const { cluster, namespace, selector: labels, output = '-' } = flags;
  const location = historyLocation(flags);
  if ('dataDir' in location && !existsSync(sqlitePath(location.dataDir))) {
    throw new UserError(
      `no history is stored in ${location.dataDir}; give the --data-dir or --database-url of crosscheck serve`,
    );
  }
  const store = await openStore(location, { isVisitor: true });
  try {
    const named = subject === undefined ? {} : await subjectFilter(store, subject);
    const records = await store.export(EVERYTHING, { cluster, namespace, labels, ...named });
    if (!records) throw new UserError('no stored resource matches, so nothing was exported');
    await (output === '-' ? print(exportText(records)) : writeFile(output, exportText(records)));
  } finally {
    await store.close();
  }
}
