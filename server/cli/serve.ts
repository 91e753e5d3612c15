import type { Command } from 'commander';
import { ROLES } from '@/server/config/flags';
import type { ServeFlags } from '@/server/config/flags';
import { addFlags, Flag } from './flag';
import { durationValue, oneOf, sizeValue } from './option-values';
import { addClusterFlags, addJudgingFlags } from './options';
import { addListenFlags } from './serve-options';

export function addServeCommand(program: Command): void {
  const command = program
    .command('serve', { isDefault: true })
    .description('watch clusters and serve the dashboard (the default)');
  addListenFlags(addJudgingFlags(addClusterFlags(command)));
  addFlags(command, [
    new Flag('--audit-log <path>', "the first cluster's audit log, for the time before the start", {
      repeatable: true,
    }),
    new Flag('--demo', 'play made-up incidents, with no cluster'),
    new Flag('--database-url <url>', 'keep everything in PostgreSQL'),
    new Flag('--role <role>', `with PostgreSQL: ${ROLES.join(', ')}`, {
      parse: oneOf(ROLES),
    }).default('all'),
    new Flag('--retention <duration>', 'how long history is kept; default: 14d', {
      parse: durationValue,
    }),
    new Flag('--max-size <size>', 'how large history may grow; default: 1GiB', {
      parse: sizeValue,
    }),
  ]);
  // Being the default, it gets every word that is no command, and must say so itself.
  command.allowExcessArguments().action(async (flags: ServeFlags) => {
    const [word] = command.args;
    if (word) command.error(`error: unknown command '${word}'; see crosscheck --help`);
    const { serve } = await import('./serve-action');
    await serve(flags);
  });
}
