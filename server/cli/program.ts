import { Command } from 'commander';
import manifest from '@/package.json';
import { addDoctorCommand } from './doctor';
import { addExplainCommand } from './explain';
import { addExportCommand } from './export';
import { addOpenCommand } from './open';
import { addScanCommand } from './scan';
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
  addExplainCommand(program);
  addExportCommand(program);
  addDoctorCommand(program);
  return program;
}
