import { Command } from 'commander';
import manifest from '@/package.json';

/** Each command imports its work only when it runs, so that `scan` never loads the server. */
export function createProgram(): Command {
  const program = new Command('crosscheck')
    .description(manifest.description)
    .version(manifest.version)
    .exitOverride();
  return program;
}
