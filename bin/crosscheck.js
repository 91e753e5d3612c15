#!/usr/bin/env node
import { existsSync } from 'node:fs';

if (existsSync(new URL('../dist/crosscheck.js', import.meta.url))) {
  await import('../dist/crosscheck.js');
} else {
  console.error(
    'crosscheck: this copy was never built. In a clone, run `npm start`. ' +
      'From a git URL, install it again without --ignore-scripts, or install a tarball.',
  );
  process.exitCode = 2;
}
