import type { Server } from 'node:http';
import { packageRoot } from '@/server/common/package-root';
import type { PageHandler } from './front-door';
import { relocateBuild } from './relocate-build';

/** Starts Next.js: on the source in development, and otherwise on the build. */
export async function loadPages(
  httpServer: Server,
  basePath: string,
  development: boolean,
): Promise<PageHandler> {
  Object.assign(process.env, {
    NODE_ENV: development ? 'development' : 'production',
    NEXT_TELEMETRY_DISABLED: '1',
  });
  const dir = development ? packageRoot : relocateBuild(basePath);
  const { default: next } = await import('next');
  const app = next({ dir, dev: development, httpServer });
  // Next.js reports on its config whatever it is told, and that would be no line of our JSON log.
  const { log } = console;
  if (!development) console.log = () => undefined;
  await app.prepare().finally(() => (console.log = log));
  return app.getRequestHandler();
}
