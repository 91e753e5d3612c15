import { Command } from 'commander';
import manifest from '@/package.json';
import { addDoctorCommand } from './doctor';
import { addExplainCommand } from './explain';
import { addExportCommand } from './export';
import { addMcpCommand } from './mcp';
import { addOpenCommand } from './open';
import { addScanCommand } from './scan';
import { addServeCommand } from './serve';

const EXAMPLES = `
Examples:
  crosscheck                         watch the current context, and serve the dashboard
  crosscheck --demo                  the same with made-up incidents, and no cluster
  crosscheck open bundle.tar.gz      show a dump, a bundle or saved kubectl output
  crosscheck scan -n shop --wait 5m  wait until a deploy is ready, with no findings
  crosscheck help serve              list the dashboard's flags`;

/** Each command imports its work only when it runs, so that `scan` never loads the server. */
export function createProgram(): Command {
  const program = new Command('crosscheck')
    .description(manifest.description)
    .version(manifest.version)
    .addHelpText('after', EXAMPLES)
    .exitOverride();
  addServeCommand(program);
  addOpenCommand(program);
  addScanCommand(program);
  addExplainCommand(program);
  addExportCommand(program);
  addDoctorCommand(program);
  addMcpCommand(program);
  return program;
}
