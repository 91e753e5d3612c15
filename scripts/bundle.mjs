// Bundles the CLI, because loading its dependencies file by file takes longer than a small scan.
import { rmSync } from 'node:fs';
import { build } from 'esbuild';

rmSync('dist', { recursive: true, force: true });

await build({
  entryPoints: {
    crosscheck: 'server/cli/main.ts',
    collector: 'server/collector/worker.ts',
    upload: 'server/uploads/worker.ts',
  },
  outdir: 'dist',
  bundle: true,
  splitting: true,
  minifySyntax: true,
  minifyWhitespace: true,
  format: 'esm',
  platform: 'node',
  target: 'node20',
  external: ['next', '@photostructure/sqlite', 'pg-native'],
  // Some dependencies are CommonJS, and require Node's own modules.
  banner: {
    js: "import { createRequire as __createRequire } from 'node:module'; const require = __createRequire(import.meta.url);",
  },
  logLevel: 'warning',
});
