import { TOPICS } from '@/lib/api/overview';
import type { Topic } from '@/lib/api/overview';
import { redactAnswer } from '@/lib/redaction/redact-object';
import { openView } from './access/view';
import type { View } from './access/view';
import { createAlertStore } from './alerts/alert-store';
import { AnswerCache } from './answer-cache';
import { changesSince, CommitWatcher, readSequence } from './changes';
import type { Database } from './database/database';
import { exportRecords } from './export/export-records';
import { inbox } from './findings/inbox';
import { listFindings, readStatistics } from './findings/list';
import { addMute, listMutes, removeMute, setConfigMutes } from './findings/mutes';
import { listActivity } from './history/activity';
import { objectAt } from './history/objects';
import { prune } from './history/retention';
import { timeline } from './history/timeline';
import { migrate, refuseIfOlderReleaseRuns } from './migrations/migrate';
import { listClusterChanges } from './problems/cluster-changes';
import { problemDetail } from './problems/detail';
import { resourceDetail } from './resources/detail';
import { findingTopics } from './resources/filter';
import { findResource, latestNamed, listResources } from './resources/list';
import type { PlacedResource } from './resources/rows';
import { listUnchecked } from './resources/unchecked';
import type { Scope } from './scope';
import { createSignInStore } from './sign-in/sign-in-store';
import { freeze } from './snapshots/freeze';
import { listSnapshots, removeSnapshot } from './snapshots/shelf';
import { readSnapshot } from './snapshots/thaw';
import { controllerDetail, listControllers } from './sources/controllers';
import { removeSource, setSelection, shareUpload } from './sources/edits';
import { listKinds } from './sources/kinds';
import { listRetired, listSources, listUploads } from './sources/list';
import { knownClusters, openSource } from './sources/writer';
import type { Store, StoreEditor, StoreLocation, StoreReader } from './store';

type Read<Args extends unknown[], Result> = (view: View, ...args: Args) => Promise<Result>;

function createReader(database: Database, commits: CommitWatcher, cache: AnswerCache): StoreReader {
  const inView = <Result>(scope: Scope, read: Read<[], Result>): Promise<Result> =>
    database.read(async (tx) => read(await openView(tx, scope)));
  // An earlier release, which knew fewer credentials, may have written what is read.
  const scoped =
    <Args extends unknown[], Result>(read: Read<Args, Result>) =>
    (scope: Scope, ...args: Args) =>
      inView(scope, (view) => read(view, ...args).then(redactAnswer));
  const cached =
    <Args extends unknown[], Result>(
      name: string,
      read: Read<Args, Result>,
      topicsOf: (...args: Args) => readonly Topic[],
    ) =>
    (scope: Scope, ...args: Args) =>
      inView(scope, (view) =>
        cache.answer(view, [name, args], topicsOf(...args), () =>
          read(view, ...args).then(redactAnswer),
        ),
      );
  const ofResource = <Args extends unknown[], Result>(
    read: Read<[PlacedResource, ...Args], Result>,
  ) =>
    scoped(async (view, id: string, ...args: Args) => {
      const row = await findResource(view, id);
      return row && read(view, row, ...args);
    });
  return {
    resources: cached('resources', listResources, () => TOPICS),
    resource: ofResource(resourceDetail),
    latestNamed: scoped(latestNamed),
    timeline: ofResource(timeline),
    activity: ofResource(listActivity),
    objectAt: ofResource(objectAt),
    inbox: cached('inbox', inbox, findingTopics),
    problem: cached('problem', problemDetail, () => TOPICS),
    clusterChanges: cached('clusterChanges', listClusterChanges, () => TOPICS),
    findings: cached('findings', listFindings, findingTopics),
    unchecked: cached('unchecked', listUnchecked, () => TOPICS),
    kinds: cached('kinds', listKinds, () => ['kinds', 'findings', 'sources']),
    sources: scoped(listSources),
    retiredClusters: scoped(listRetired),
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
  /** Opens it only to read, and so must not migrate it under an older server that is using it. */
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
  const cache = new AnswerCache();
  const reader = createReader(database, commits, cache);
  return {
    ...reader,
    ...createEditor(database, reader),
    signIn: createSignInStore(database),
    alerts: createAlertStore(database, cache),
    openSource: (identity, upload) => openSource(database, identity, upload),
    knownClusters: (name) => database.read((tx) => knownClusters(tx, name)),
    setConfigMutes: (mutes) => setConfigMutes(database, mutes),
    prune: (retention, own) => prune(database, retention, own),
    close() {
      commits.stop();
      return database.close();
    },
  };
}
