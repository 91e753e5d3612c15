import { Command } from 'commander';
import manifest from '@/package.json';
import { addScanCommand } from './scan';
import { addOpenCommand } from './open';
import { addServeCommand } from './serve';

/** Each command imports its work only when it runs, so that `scan` never loads the server. */
export function createProgram(): Command {
  const program = new Command('crosscheck')
    .description(manifest.description)
    .version(manifest.version)
    .exitOverride();
  addServeCommand(program);
  addOpenCommand(program);
  addScanCommand(program);
  return program;
}
