import { serveStdio } from '@modelcontextprotocol/server/stdio';
import { SECOND } from '@/lib/model/time';
import { pause } from '@/server/common/pause';
import { createScratchFolder } from '@/server/common/scratch-folder';
import { ServerReader } from '@/server/common/server-reader';
import { UserError } from '@/server/common/user-error';
import { resolveConfig } from '@/server/config/config';
import type { ClusterFlags, JudgingFlags, ServeFlags } from '@/server/config/flags';
import { createMcpServer } from '@/server/mcp/tools';
import { hasKubeconfig } from '@/server/sources/cluster/cluster-sources';
import type { Service } from '@/server/web/service';
import { connectToServer } from './ask-server';
import { showCapture } from './open';
import type { AtFlag, ServerFlags } from './options';
import { showClusters } from './serve';
import { runService } from './run-service';

export type McpFlags = AtFlag & ClusterFlags & JudgingFlags & ServerFlags & { demo?: boolean };

/** Clients give up on a tool after a minute. By then an answer with a caveat is better than none. */
const WAIT_AT_MOST = 30 * SECOND;
const POLL_INTERVAL = 100;

async function whenReady(service: Service): Promise<ServerReader> {
  const deadline = AbortSignal.timeout(WAIT_AT_MOST);
  while (!service.isReady && !deadline.aborted) await pause(POLL_INTERVAL);
  return ServerReader.at(service.url);
}

/** Without `--server`, this runs a dashboard of its own on loopback, which the links lead to. */
export async function mcp(paths: string[], flags: McpFlags): Promise<void> {
  if (flags.server) {
    const server = connectToServer(paths, flags);
    serveStdio(() => createMcpServer(async () => server));
    return;
  }
  if (paths.includes('-')) throw new UserError('mcp needs standard input itself, so give a file');
  // A team's config file must not make this process send the team's alerts a second time.
  const config = { ...(await resolveConfig(flags)), auth: undefined, receivers: [], metrics: {} };
  if (paths.length === 0 && !flags.demo && !hasKubeconfig(config.cluster)) {
    throw new UserError('found no kubeconfig: give --kubeconfig, --server, a capture or --demo');
  }
  const own: ServeFlags = {
    ...flags,
    ...{ host: '127.0.0.1', port: 0, role: 'all', logsToStderr: true },
    dataDir: createScratchFolder(),
  };
  await runService(own, undefined, (service) => {
    serveStdio(() => createMcpServer(() => whenReady(service)));
    process.stdin.once('end', () => service.end());
    if (paths.length > 0) return showCapture(service, paths, own, config);
    return showClusters(service, own, config);
  });
}
