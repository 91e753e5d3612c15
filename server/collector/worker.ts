// The entry point of the collector thread.
import { setFlagsFromString } from 'node:v8';
import { parentPort, workerData } from 'node:worker_threads';
import { resolveConfig } from '@/server/config/config';
import type { Config } from '@/server/config/config';
import { createLog } from '@/server/common/log';
import type { LiveSource } from '@/server/sources/source';
import { openStore } from '@/server/store/open-store';
import { UserError } from '@/server/common/user-error';
import { collect } from './collect';
import { withLocalLogs } from './local-logs';
import type { CollectorMessage, CollectorPlan } from './messages';

const { flags, location, demo } = workerData as CollectorPlan;
// Left to itself, V8 lets a heap grow to four times what is in use before it collects.
setFlagsFromString('--heap-growing-percent=50');
const stopping = new AbortController();
parentPort?.once('message', () => stopping.abort());

const tell = (message: CollectorMessage): void => parentPort?.postMessage(message);

async function createSources(config: Config): Promise<LiveSource[]> {
  if (demo) {
    const { createDemoSources } = await import('@/server/sources/demo/demo-sources');
    return createDemoSources();
  }
  const { createClusterSources } = await import('@/server/sources/cluster/cluster-sources');
  const [first, ...others] = await createClusterSources(config.cluster);
  // A local operator works on one cluster. In another, its lines would be laid on namesakes.
  const logged = first && withLocalLogs(first, flags.localLogs ?? []);
  if (!logged || !flags.auditLog) return logged ? [logged, ...others] : [];
  const { withAuditHistory } = await import('./audit-history');
  return [await withAuditHistory(logged, flags.auditLog), ...others];
}

try {
  const config = await resolveConfig(flags);
  const store = await openStore(location);
  await collect({
    store,
    config,
    answersReviews: config.auth !== undefined || 'databaseUrl' in location,
    createSources: () => createSources(config),
    log: createLog(flags),
    signal: stopping.signal,
    tell,
  }).finally(() => store.close());
} catch (error) {
  if (!(error instanceof UserError)) throw error;
  tell({ type: 'refused', why: error.message });
}
// Ends this thread alone, whatever connections are still open in it.
process.exit();
