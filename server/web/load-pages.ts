import fs from 'node:fs';
import type { Server } from 'node:http';
import { createRequire } from 'node:module';
import path from 'node:path';
import { packageRoot } from '@/server/common/package-root';
import { createScratchFolder } from '@/server/common/scratch-folder';
import { UserError } from '@/server/common/user-error';
import type { PageHandler } from './router';

/** The base path in next.config.mjs. */
const PLACEHOLDER = '/__base__';
const MAY_HOLD_PLACEHOLDER = /\.(m?js|json|html|rsc|css)$/;
const NOT_SERVED = /^(cache|dev|build|types|diagnostics|trace.*)$/;

function copyFileTo(from: string, to: string, basePath: string): void {
  if (!MAY_HOLD_PLACEHOLDER.test(from)) return fs.copyFileSync(from, to);
  // Latin-1 keeps every byte as it is, and decodes fastest.
  const text = fs.readFileSync(from, 'latin1');
  fs.writeFileSync(to, text.replaceAll(PLACEHOLDER, basePath), 'latin1');
}

/** Synchronous, because for hundreds of small files the thread pool costs more than the copying. */
function copyFolder(from: string, to: string, basePath: string): void {
  fs.mkdirSync(to);
  const isTop = path.basename(from) === '.next';
  for (const entry of fs.readdirSync(from, { withFileTypes: true })) {
    const { name } = entry;
    if (name.endsWith('.map') || (isTop && NOT_SERVED.test(name))) continue;
    const copy = entry.isDirectory() ? copyFolder : copyFileTo;
    copy(path.join(from, name), path.join(to, name), basePath);
  }
}

/** Ours, or that of the project that installed us. */
function modulesFolder(): string {
  const manifest = createRequire(import.meta.url).resolve('next/package.json');
  return path.dirname(path.dirname(manifest));
}

/** Next.js has no base path at run time, so it serves a copy of the build with ours written in. */
function relocateBuild(basePath: string): string {
  const built = (name: string): string => path.join(packageRoot, name);
  if (!fs.existsSync(built('.next/BUILD_ID'))) {
    throw new UserError(`the web app is not built; run \`npm run build\` in ${packageRoot}`);
  }
  const folder = createScratchFolder();
  const copied = (name: string): string => path.join(folder, name);
  copyFolder(built('.next'), copied('.next'), basePath);
  copyFolder(built('public'), copied('public'), basePath);
  copyFileTo(built('next.config.mjs'), copied('next.config.mjs'), basePath);
  fs.symlinkSync(modulesFolder(), copied('node_modules'), 'junction');
  // Or Node would go by whatever package.json lies above the copy.
  fs.writeFileSync(copied('package.json'), '{}');
  return folder;
}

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
