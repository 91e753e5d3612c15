// Bundles the CLI, because loading its dependencies file by file takes longer than a small scan.
import { rmSync } from 'node:fs';
import { build } from 'esbuild';

rmSync('dist', { recursive: true, force: true });

const common = {
  outdir: 'dist',
  bundle: true,
  minifySyntax: true,
  minifyWhitespace: true,
  platform: 'node',
  target: 'node20',
  logLevel: 'warning',
};

// These are required only once a profile has an expression, so each gets a file of its own.
await build({
  ...common,
  entryPoints: { cel: '@marcbachmann/cel-js', re2: 're2js' },
  format: 'cjs',
  outExtension: { '.js': '.cjs' },
});

await build({
  ...common,
  entryPoints: {
    crosscheck: 'server/cli/main.ts',
    collector: 'server/collector/worker.ts',
    upload: 'server/uploads/worker.ts',
  },
  splitting: true,
  format: 'esm',
  alias: { '@marcbachmann/cel-js': './cel.cjs', re2js: './re2.cjs' },
  external: ['./cel.cjs', './re2.cjs', 'next', '@photostructure/sqlite', 'pg-native'],
  // Some dependencies are CommonJS, and require Node's own modules.
  banner: {
    js: "import { createRequire as __createRequire } from 'node:module'; const require = __createRequire(import.meta.url);",
  },
});
