// The command line. This file declares every command with its flags, and each command does its work
// in the file of its own name. That file is imported only when the command runs, so that `scan`
// never loads the server. options.ts has the flags that several commands share.
import { Command } from 'commander';
import manifest from '@/package.json';
import { ROLES } from '@/server/config/flags';
import type { ServeFlags } from '@/server/config/flags';
import type { DoctorFlags } from './doctor';
import type { ExplainFlags } from './explain';
import type { ExportFlags } from './export';
import { addFlags, Flag } from './flag';
import type { McpFlags } from './mcp';
import type { OpenFlags } from './open';
import { durationValue, oneOf, sizeValue, someOf } from './option-values';
import {
  addAtFlag,
  addClusterFlags,
  addJudgingFlags,
  addListenFlags,
  addSelectionFlags,
  addServerFlags,
  FAIL_ON,
  OUTPUTS,
} from './options';
import type { ScanFlags } from './options';

const EXAMPLES = `
Examples:
  crosscheck                         watch the current context, and serve the dashboard
  crosscheck --demo                  the same with made-up incidents, and no cluster
  crosscheck open bundle.tar.gz      show a dump, a bundle or saved kubectl output
  crosscheck scan -n shop --wait 5m  wait until a deploy is ready, with no findings
  crosscheck help serve              list the dashboard's flags`;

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

function addServeCommand(program: Command): void {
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
  // A mistyped command comes here as an argument, because this is the default command.
  command.allowExcessArguments().action(async (flags: ServeFlags) => {
    const [word] = command.args;
    if (word) command.error(`error: unknown command '${word}'; see crosscheck --help`);
    const { serve } = await import('./serve');
    await serve(flags);
  });
}

function addOpenCommand(program: Command): void {
  const command = program
    .command('open')
    .description('serve the dashboard over a capture')
    .argument('<path...>', 'files, folders or archives; - for standard input');
  addListenFlags(addJudgingFlags(addSelectionFlags(addAtFlag(command))));
  command.action(async (paths: string[], flags: OpenFlags) => {
    const { open } = await import('./open');
    await open(paths, flags);
  });
}

function addScanCommand(program: Command): void {
  const command = program
    .command('scan')
    .description('judge a capture or the live cluster once, and print the result')
    .argument(
      '[path...]',
      'files, folders or archives; - for standard input; none for the live cluster',
    );
  addFlags(command, [
    new Flag('--json', 'the same as --output json'),
    new Flag('-o, --output <format>', `${OUTPUTS.join(', ')}; default: text`, {
      parse: oneOf(OUTPUTS),
    }),
    new Flag('--fail-on <what>', `exit 1 on ${FAIL_ON.join(', ')}; default: warning`, {
      parse: someOf(FAIL_ON),
      repeatable: true,
    }),
    new Flag('--wait <duration>', 'watch until the selection is ready, with no findings', {
      parse: durationValue,
    }),
    new Flag('--timeout <duration>', 'how long reading a live cluster may take; default: 2m', {
      parse: durationValue,
    }),
  ]);
  addServerFlags(addJudgingFlags(addClusterFlags(addAtFlag(command)))).action(
    async (paths: string[], flags: ScanFlags) => {
      const { scan } = await import('./scan');
      process.exitCode = await scan(paths, flags);
    },
  );
}

function addExplainCommand(program: Command): void {
  const command = program
    .command('explain')
    .description('show how one resource was read, and why each rule did or did not fire')
    .argument('<kind/name>', 'such as shovel/orders or shovels.rabbitmq.com/orders')
    .argument('[path...]', 'a capture, as for scan; none for the live cluster');
  addServerFlags(addJudgingFlags(addClusterFlags(addAtFlag(command)))).action(
    async (resource: string, paths: string[], flags: ExplainFlags) => {
      const { explain } = await import('./explain');
      await explain(resource, paths, flags);
    },
  );
}

function addExportCommand(program: Command): void {
  // These take no CROSSCHECK_* variable, as one that was set for `serve` would narrow an export.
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
    const { exportHistory } = await import('./export');
    await exportHistory(subject, flags);
  });
}

function addDoctorCommand(program: Command): void {
  const command = program
    .command('doctor')
    .description('say what can be read in a cluster, and which permissions are missing');
  addFlags(command, [
    new Flag('--rbac', 'print only the missing permissions, for kubectl apply'),
    new Flag(
      '--reviews',
      'also try the reviews that sign-in needs, with no `auth` in the config file',
    ),
    new Flag('--all-namespaces', 'ask for every namespace, even for a user who may read only one'),
  ]);
  addJudgingFlags(addClusterFlags(command)).action(async (flags: DoctorFlags) => {
    const { doctor } = await import('./doctor');
    process.exitCode = await doctor(flags, console.log);
  });
}

function addMcpCommand(program: Command): void {
  const command = program
    .command('mcp')
    .description(
      'answer an AI assistant on standard input and output, by the Model Context Protocol',
    )
    .argument('[path...]', 'a capture, as for scan; none for the live cluster');
  addFlags(command, [new Flag('--demo', 'play made-up incidents, with no cluster')]);
  addServerFlags(addJudgingFlags(addClusterFlags(addAtFlag(command)))).action(
    async (paths: string[], flags: McpFlags) => {
      const { mcp } = await import('./mcp');
      await mcp(paths, flags);
    },
  );
}
