import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { build } from 'esbuild';
import { packageRoot } from '@/server/common/package-root';
import type { Part } from './bench';

/**
 * For a part that times the product's code in this process. It is bundled as the product is,
 * because tsx gives each function a name as it is made, which can halve the speed.
 */
export function asShipped(name: string): Part {
  return async function* (bench) {
    const outfile = path.join(packageRoot, '.tools/bench', `${name}.mjs`);
    await build({
      entryPoints: [path.join(import.meta.dirname, 'parts', `${name}.ts`)],
      outfile,
      bundle: true,
      packages: 'external',
      format: 'esm',
      platform: 'node',
      target: 'node20',
    });
    const parts = (await import(pathToFileURL(outfile).href)) as Record<string, Part | undefined>;
    const part = parts[name];
    if (!part) throw new Error(`parts/${name}.ts does not export ${name}`);
    yield* part(bench);
  };
}
