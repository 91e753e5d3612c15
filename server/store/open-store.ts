import { redactAnswer } from '@/lib/redaction/redact-object';
import { createAlertStore } from './alerts/alert-store';
import { CommitWatcher } from './commit-watcher';
import type { Database } from './database/database';
import { exportRecords } from './export/export-records';
import { migrate, refuseIfOlderReleaseRuns } from './migrations/migrate';
import { listActivity } from './read/activity';
import { changesSince, readSequence } from './read/changes';
import { controllerDetail, listControllers } from './read/controllers';
import { resourceDetail } from './read/detail';
import { listFindings } from './read/findings';
import { inbox } from './read/inbox';
import { listKinds } from './read/kinds';
import { listMutes } from './read/mutes';
import { objectAt } from './read/objects';
import { findResource, latestNamed, listResources } from './read/resources';
import { ResultCache } from './read/result-cache';
import { listSources, listUploads } from './read/sources';
import { readStatistics } from './read/statistics';
import { timeline } from './read/timeline';
import { listUnchecked } from './read/unchecked';
import { openView } from './read/view';
import type { View } from './read/view';
import { prune } from './retention';
import type { PlacedResource } from './rows';
import type { Scope } from './scope';
import { createSignInStore } from './sign-in/sign-in-store';
import { freeze } from './snapshots/freeze';
import { listSnapshots, removeSnapshot } from './snapshots/shelf';
import { readSnapshot } from './snapshots/thaw';
import type { Store, StoreEditor, StoreLocation, StoreReader } from './store';
import { addMute, removeMute, setConfigMutes } from './write/mutes';
import { removeSource, setSelection, shareUpload } from './write/source-edits';
import { knownClusters, openSource } from './write/source-writer';

type Read<Args extends unknown[], Result> = (view: View, ...args: Args) => Promise<Result>;

function createReader(database: Database, commits: CommitWatcher): StoreReader {
  const cache = new ResultCache();
  const scoped =
    <Args extends unknown[], Result>(read: Read<Args, Result>) =>
    (scope: Scope, ...args: Args) =>
      database.read(async (tx) =>
        redactAnswer(await read(await openView({ ...tx, cache }, scope), ...args)),
      );
  const ofResource = <Args extends unknown[], Result>(
    read: Read<[PlacedResource, ...Args], Result>,
  ) =>
    scoped(async (view, id: string, ...args: Args) => {
      const row = await findResource(view, id);
      return row && read(view, row, ...args);
    });
  return {
    resources: scoped(listResources),
    resource: ofResource(resourceDetail),
    latestNamed: scoped(latestNamed),
    timeline: ofResource(timeline),
    activity: ofResource(listActivity),
    objectAt: ofResource(objectAt),
    inbox: scoped(inbox),
    findings: scoped(listFindings),
    unchecked: scoped(listUnchecked),
    kinds: scoped(listKinds),
    sources: scoped(listSources),
    uploads: scoped(listUploads),
    statistics: scoped(readStatistics),
    controllers: scoped(listControllers),
    controller: scoped(controllerDetail),
    mutes: scoped(listMutes),
    snapshots: scoped(listSnapshots),
    snapshot: scoped(readSnapshot),
    export: (scope, filter) => exportRecords(database, scope, filter),
    sequence: () => database.read(readSequence),
    changesSince: scoped(changesSince),
    onCommit: (listener) => commits.listen(listener),
  };
}

function createEditor(database: Database, reader: StoreReader): StoreEditor {
  return {
    addMute: (scope, request) => addMute(database, scope, request),
    removeMute: (scope, id) => removeMute(database, scope, id),
    async freeze(scope, request) {
      const id = await freeze(database, scope, request);
      return id === undefined ? undefined : reader.snapshot(scope, id);
    },
    removeSnapshot: (scope, id) => removeSnapshot(database, scope, id),
    setSelection: (scope, source, selection) => setSelection(database, scope, source, selection),
    shareUpload: (scope, source, shared) => shareUpload(database, scope, source, shared),
    removeSource: (scope, source) => removeSource(database, scope, source),
  };
}

/** Each driver is loaded only where it is used. */
async function openDatabase(location: StoreLocation): Promise<Database> {
  if ('dataDir' in location)
    return (await import('./database/sqlite')).openSqlite(location.dataDir);
  return (await import('./database/postgres')).openPostgres(location.databaseUrl);
}

interface Opening {
  /** Comes only to read, and so must not upgrade the database under a server that is using it. */
  isVisitor?: boolean;
}

export async function openStore(location: StoreLocation, opening: Opening = {}): Promise<Store> {
  const database = await openDatabase(location);
  try {
    if (opening.isVisitor) await refuseIfOlderReleaseRuns(database);
    await migrate(database);
  } catch (error) {
    await database.close();
    throw error;
  }
  const commits = new CommitWatcher(database);
  const reader = createReader(database, commits);
  return {
    ...reader,
    ...createEditor(database, reader),
    signIn: createSignInStore(database),
    alerts: createAlertStore(database),
    openSource: (identity, upload) => openSource(database, identity, upload),
    knownClusters: () => database.read(knownClusters),
    setConfigMutes: (mutes) => setConfigMutes(database, mutes),
    prune: (retention, own) => prune(database, retention, own),
    close() {
      commits.stop();
      return database.close();
    },
  };
}
