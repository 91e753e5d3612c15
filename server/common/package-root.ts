import { existsSync } from 'node:fs';
import path from 'node:path';

function findRoot(folder: string): string {
  const isRoot = existsSync(path.join(folder, 'package.json'));
  return isRoot || folder === path.dirname(folder) ? folder : findRoot(path.dirname(folder));
}

/** The folder with our package.json, whether this code runs as source or from the bundle. */
export const packageRoot: string = findRoot(import.meta.dirname);
