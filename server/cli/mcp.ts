import type { Command } from 'commander';
import { addFlags, Flag } from './flag';
import type { McpFlags } from './mcp-action';
import { addAtFlag, addClusterFlags, addJudgingFlags, addServerFlags } from './options';

export function addMcpCommand(program: Command): void {
  const command = program
    .command('mcp')
    .description(
      'answer an AI assistant on standard input and output, by the Model Context Protocol',
    )
    .argument('[path...]', 'a capture, as for scan; none for the live cluster');
  addFlags(command, [new Flag('--demo', 'play made-up incidents, with no cluster')]);
  addServerFlags(addJudgingFlags(addClusterFlags(addAtFlag(command)))).action(
    async (paths: string[], flags: McpFlags) => {
      const { mcp } = await import('./mcp-action');
      await mcp(paths, flags);
    },
  );
}
