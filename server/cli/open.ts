import type { Command } from 'commander';
import { addAtFlag, addJudgingFlags, addSelectionFlags } from './options';
import { addListenFlags } from './serve-options';
import type { OpenFlags } from './open-action';

export function addOpenCommand(program: Command): void {
  const command = program
    .command('open')
    .description('serve the dashboard over a capture')
    .argument('<path...>', 'files, folders or archives; - for standard input');
  addListenFlags(addJudgingFlags(addSelectionFlags(addAtFlag(command))));
  command.action(async (paths: string[], flags: OpenFlags) => {
    const { open } = await import('./open-action');
    await open(paths, flags);
  });
}
