import type { Server } from 'node:http';
import { packageRoot } from '@/server/package-root';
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
  const [dir, { default: next }] = await Promise.all([
    development ? packageRoot : relocateBuild(basePath),
    import('next'),
  ]);
  const app = next({ dir, dev: development, httpServer });
  await app.prepare();
  return app.getRequestHandler();
}
