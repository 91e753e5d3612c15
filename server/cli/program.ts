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
  AT,
  CLUSTER,
  DATA_DIR,
  DATABASE_URL,
  DEMO,
  FAIL_ON,
  JUDGING,
  LISTEN,
  OUTPUTS,
  SELECTION,
  SERVER,
} from './options';
import type { ScanFlags } from './options';

const EXAMPLES = `
Examples:
  crosscheck                         watch the current context, and serve the dashboard
  crosscheck --demo                  the same with made-up incidents, and no cluster
  crosscheck open bundle.tar.gz      show a dump, a bundle or saved kubectl output
  crosscheck scan -n shop --wait 5m  wait until a deploy is ready, with no findings
  crosscheck help serve              list the dashboard's flags`;

const CAPTURE = 'files, folders or archives; - for standard input';
const CAPTURE_OR_CLUSTER = `${CAPTURE}; none for the live cluster`;

const SERVE = [
  new Flag('--audit-log <path>', "the first cluster's audit log, for the time before the start", {
    repeatable: true,
  }),
  DEMO,
  DATABASE_URL,
  new Flag('--role <role>', `with PostgreSQL: ${ROLES.join(', ')}`, {
    parse: oneOf(ROLES),
  }).default('all'),
  new Flag('--retention <duration>', 'how long history is kept; default: 14d', {
    parse: durationValue,
  }),
  new Flag('--max-size <size>', 'how large history may grow; default: 1GiB', { parse: sizeValue }),
];

const SCAN = [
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
];

const DOCTOR = [
  new Flag('--rbac', 'print only the missing permissions, for kubectl apply'),
  new Flag('--reviews', 'also try the reviews that sign-in needs, even with no `auth` configured'),
  new Flag('--all-namespaces', 'ask for every namespace, even for a user who may read only one'),
];

export function createProgram(): Command {
  const program = new Command('crosscheck')
    .description(manifest.description)
    .version(manifest.version)
    .addHelpText('after', EXAMPLES)
    .exitOverride();
  const command = (name: string, flags: Flag[]): Command =>
    addFlags(program.command(name, { isDefault: name === 'serve' }), flags);

  command('serve', [...CLUSTER, ...JUDGING, ...LISTEN, ...SERVE])
    .description('watch clusters and serve the dashboard (the default)')
    // A mistyped command comes here as an argument, because this is the default command.
    .allowExcessArguments()
    .action(async (flags: ServeFlags, { args: [word] }: Command) => {
      if (word) program.error(`error: unknown command '${word}'; see crosscheck --help`);
      await (await import('./serve')).serve(flags);
    });

  command('open', [AT, ...SELECTION, ...JUDGING, ...LISTEN])
    .description('serve the dashboard over a capture')
    .argument('<path...>', CAPTURE)
    .action(async (paths: string[], flags: OpenFlags) => {
      await (await import('./open')).open(paths, flags);
    });

  command('scan', [...SCAN, AT, ...CLUSTER, ...JUDGING, ...SERVER])
    .description('judge a capture or the live cluster once, and print the result')
    .argument('[path...]', CAPTURE_OR_CLUSTER)
    .action(async (paths: string[], flags: ScanFlags) => {
      process.exitCode = await (await import('./scan')).scan(paths, flags);
    });

  command('explain', [AT, ...CLUSTER, ...JUDGING, ...SERVER])
    .description('show how one resource was read, and why each rule did or did not fire')
    .argument('<kind/name>', 'such as shovel/orders or shovels.rabbitmq.com/orders')
    .argument('[path...]', CAPTURE_OR_CLUSTER)
    .action(async (resource: string, paths: string[], flags: ExplainFlags) => {
      await (await import('./explain')).explain(resource, paths, flags);
    });

  command('export', [DATA_DIR, DATABASE_URL])
    .description('write stored history to one file, which open and scan read')
    .argument('[kind[/name]]', 'such as shovels or shovel/orders; default: everything')
    // These take no CROSSCHECK_* variable, as one that was set for `serve` would narrow an export.
    .option('--cluster <name>', 'only this cluster')
    .option('-n, --namespace <name>', 'only this namespace')
    .option('-l, --selector <labels>', 'only resources with these labels: team=a,tier!=web')
    .option('-o, --output <file>', 'compressed if it ends in .gz; default: standard output')
    .action(async (subject: string | undefined, flags: ExportFlags) => {
      await (await import('./export')).exportHistory(subject, flags);
    });

  command('doctor', [...DOCTOR, ...CLUSTER, ...JUDGING])
    .description('say what can be read in a cluster, and which permissions are missing')
    .action(async (flags: DoctorFlags) => {
      process.exitCode = await (await import('./doctor')).doctor(flags, console.log);
    });

  command('mcp', [DEMO, AT, ...CLUSTER, ...JUDGING, ...SERVER])
    .description(
      'answer an AI assistant on standard input and output, by the Model Context Protocol',
    )
    .argument('[path...]', 'files, folders or archives; none for the live cluster')
    .action(async (paths: string[], flags: McpFlags) => {
      await (await import('./mcp')).mcp(paths, flags);
    });
  return program;
}
