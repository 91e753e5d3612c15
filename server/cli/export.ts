import type { Command } from 'commander';
import { addFlags, Flag } from './flag';
import type { ExportFlags } from './export-action';

export function addExportCommand(program: Command): void {
  // These have no variables: those of the same names are set for other commands, and mean more.
  const command = program
    .command('export')
    .description('write stored history to one file, which open and scan read')
    .argument('[kind[/name]]', 'such as shovels or shovel/orders; default: everything')
    .option('--cluster <name>', 'only this cluster')
    .option('-n, --namespace <name>', 'only this namespace')
    .option('-l, --selector <labels>', 'only resources with these labels: team=a,tier!=web')
    .option('-o, --output <file>', 'compressed if it ends in .gz; default: standard output');
  addFlags(command, [
    new Flag('--data-dir <dir>', "where history is kept; default: the user's data folder"),
    new Flag('--database-url <url>', 'the PostgreSQL database where history is kept'),
  ]);
  command.action(async (subject: string | undefined, flags: ExportFlags) => {
    const { exportHistory } = await import('./export-action');
    await exportHistory(subject, flags);
  });
}
