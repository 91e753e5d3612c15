import type { Command } from 'commander';
import { addFlags, Flag } from './flag';
import { addClusterFlags, addJudgingFlags } from './options';
import type { DoctorFlags } from './doctor-action';

export function addDoctorCommand(program: Command): void {
  const command = program
    .command('doctor')
    .description('say what can and cannot be read in a cluster, and which rights would mend that');
  addFlags(command, [
    new Flag('--rbac', 'print only the lacking rights, for kubectl apply'),
    new Flag(
      '--reviews',
      'also try the reviews that sign-in needs, with no `auth` in the config file',
    ),
    new Flag('--all-namespaces', 'ask for every namespace, even for a user who may read only one'),
  ]);
  addJudgingFlags(addClusterFlags(command)).action(async (flags: DoctorFlags) => {
    const { doctor } = await import('./doctor-action');
    process.exitCode = await doctor(flags, console.log);
  });
}
