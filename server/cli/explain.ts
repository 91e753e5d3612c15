import type { Command } from 'commander';
import { addAtFlag, addClusterFlags, addJudgingFlags, addServerFlags } from './options';
import type { ExplainFlags } from './explain-action';

export function addExplainCommand(program: Command): void {
  const command = program
    .command('explain')
    .description('show how one resource was read, and why each rule did or did not fire')
    .argument('<kind/name>', 'such as shovel/orders or shovels.rabbitmq.com/orders')
    .argument('[path...]', 'a capture, as for scan; none for the live cluster');
  addServerFlags(addJudgingFlags(addClusterFlags(addAtFlag(command)))).action(
    async (resource: string, paths: string[], flags: ExplainFlags) => {
      const { explain } = await (flags.server
        ? import('./ask-server')
        : import('./explain-action'));
      await explain(resource, paths, flags);
    },
  );
}
