import { existsSync } from 'node:fs';
import { copyFile, mkdir, readdir, readFile, symlink, writeFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
import path from 'node:path';
import { packageRoot } from '@/server/package-root';
import { createScratchFolder } from '@/server/scratch-folder';
import { UserError } from '@/server/user-error';

/** The base path in next.config.mjs. */
const PLACEHOLDER = '/__base__';
const MAY_HOLD_PLACEHOLDER = /\.(m?js|json|html|rsc|css)$/;
const NOT_SERVED = /^(cache|dev|build|types|diagnostics|trace.*)$/;

async function copyFileTo(from: string, to: string, basePath: string): Promise<void> {
  if (!MAY_HOLD_PLACEHOLDER.test(from)) return copyFile(from, to);
  // Latin-1 keeps every byte as it is, and decodes fastest.
  const text = await readFile(from, 'latin1');
  return writeFile(to, text.replaceAll(PLACEHOLDER, basePath), 'latin1');
}

async function copyFolder(from: string, to: string, basePath: string): Promise<void> {
  await mkdir(to);
  const isTop = path.basename(from) === '.next';
  const entries = await readdir(from, { withFileTypes: true });
  const served = entries.filter(
    ({ name }) => !name.endsWith('.map') && !(isTop && NOT_SERVED.test(name)),
  );
  await Promise.all(
    served.map((entry) => {
      const copy = entry.isDirectory() ? copyFolder : copyFileTo;
      return copy(path.join(from, entry.name), path.join(to, entry.name), basePath);
    }),
  );
}

/** Ours, or that of the project that installed us. */
function modulesFolder(): string {
  const manifest = createRequire(import.meta.url).resolve('next/package.json');
  return path.dirname(path.dirname(manifest));
}

/** Next.js has no base path at run time, so it serves a copy of the build with ours written in. */
export async function relocateBuild(basePath: string): Promise<string> {
  const built = (name: string): string => path.join(packageRoot, name);
  if (!existsSync(built('.next/BUILD_ID'))) {
    throw new UserError(`the web app is not built; run \`npm run build\` in ${packageRoot}`);
  }
  const folder = createScratchFolder();
  const copied = (name: string): string => path.join(folder, name);
  await Promise.all([
    copyFolder(built('.next'), copied('.next'), basePath),
    copyFolder(built('public'), copied('public'), basePath),
    copyFileTo(built('next.config.mjs'), copied('next.config.mjs'), basePath),
    symlink(modulesFolder(), copied('node_modules'), 'junction'),
    // Or Node would go by whatever package.json lies above the copy.
    writeFile(copied('package.json'), '{}'),
  ]);
  return folder;
}
