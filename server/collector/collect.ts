import { setMaxListeners } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Logger } from 'pino';
import { formatDuration, MINUTE, SECOND } from '@/lib/model/time';
import { ReviewResponder } from '@/server/auth/reviews/review-responder';
import type { Config } from '@/server/config/config';
import type { LiveSource } from '@/server/sources/source';
import type { Store } from '@/server/store/store';
import { messageOf, UserError } from '@/server/common/user-error';
import type { CollectorMessage } from './messages';
import { SourceKeeper } from './source-keeper';
import type { KeeperContext, Progress } from './source-keeper';

export interface Collection {
  store: Store;
  config: Config;
  /** Whether any web process may have sign-in on. */
  answersReviews: boolean;
  createSources(): Promise<LiveSource[]>;
  log: Logger;
  signal: AbortSignal;
  tell(message: CollectorMessage): void;
}

const FIRST_PRUNE_AFTER = 5 * SECOND;
const PRUNE_EVERY = MINUTE;

/** One dead cluster must not keep the others' dashboard out of service. */
export function isReady(progress: Progress[]): boolean {
  return !progress.includes('reading') && progress.some((each) => each !== 'failing');
}

async function keepPruning(
  { store, config, log, signal }: Collection,
  keepers: SourceKeeper[],
): Promise<void> {
  let shortestKept = config.retention.maxAge;
  for (let pause = FIRST_PRUNE_AFTER; ; pause = PRUNE_EVERY) {
    await sleep(pause, undefined, { signal }).catch(() => undefined);
    if (signal.aborted) return;
    const own = keepers.map(({ key }) => key);
    try {
      const kept = await store.prune(config.retention, own);
      if (kept < shortestKept) {
        log.warn(`history is cut to ${formatDuration(kept)} to fit; raise --max-size to keep more`);
        shortestKept = kept;
      }
    } catch (error) {
      log.error(`old history cannot be removed: ${messageOf(error)}`);
    }
  }
}

async function renew({ identity }: LiveSource, collection: Collection): Promise<LiveSource> {
  const sources = await collection.createSources();
  const renewed = sources.find((source) => source.identity.cluster === identity.cluster);
  if (!renewed) throw new UserError(`the kubeconfig no longer selects ${identity.cluster}`);
  return renewed;
}

/** Collects every source until the signal. Only a fault in creating them is thrown. */
export async function collect(collection: Collection): Promise<void> {
  const { store, config, log, signal, tell } = collection;
  const sources = await collection.createSources();
  setMaxListeners(0, signal);
  const context: KeeperContext = {
    store,
    settings: config.settings,
    selection: config.cluster.selection,
    signal,
    log,
    reportError: (error) => log.warn(`the database cannot be read: ${messageOf(error)}`),
    async answerReviews({ identity: { key, cluster }, reviewer }) {
      if (!reviewer || !collection.answersReviews) return undefined;
      const warn = (text: string): void => log.warn({ cluster }, text);
      return new ReviewResponder(store.signIn, key, reviewer, warn).open();
    },
    renew: (source) => renew(source, collection),
    onTrouble: (source, trouble) => tell({ type: 'trouble', source, trouble }),
    onProgress() {
      if (isReady(keepers.map(({ progress }) => progress))) tell({ type: 'ready' });
    },
  };
  const keepers = sources.map((source) => new SourceKeeper(source, context));
  tell({ type: 'started', clusters: sources.map(({ identity }) => identity.cluster) });
  await Promise.all([keepPruning(collection, keepers), ...keepers.map((keeper) => keeper.keep())]);
}
