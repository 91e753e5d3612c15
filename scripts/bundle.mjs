// Bundles the CLI, because loading its dependencies file by file takes longer than a small scan.
import { rmSync } from 'node:fs';
import path from 'node:path';
import { build } from 'esbuild';

/** client-node's kubeconfig code imports its generated client, of which we call nothing. */
const dropUnusedClient = {
  name: 'drop-unused-client',
  setup(bundler) {
    bundler.onResolve({ filter: /^\.\.?\/.*\.js$/ }, (request) => {
      const file = path.join(request.resolveDir, request.path);
      return /client-node.dist.gen/.test(file) ? { path: file, sideEffects: false } : undefined;
    });
  },
};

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
  external: ['next', 'better-sqlite3', 'pg-native'],
  // Some dependencies are CommonJS, and require Node's own modules.
  banner: {
    js: "import { createRequire as __createRequire } from 'node:module'; const require = __createRequire(import.meta.url);",
  },
  plugins: [dropUnusedClient],
  logLevel: 'warning',
});
