import type { Time } from '@/lib/model/time';
import { SEVERITIES } from '@/lib/model/verdict';
import { LOG_FORMATS, LOG_LEVELS } from '@/server/config/flags';
import type { ClusterFlags, JudgingFlags } from '@/server/config/flags';
import { Flag } from './flag';
import {
  localLogValue,
  oneOf,
  portValue,
  publicUrlValue,
  sizeValue,
  timeValue,
} from './option-values';

export interface AtFlag {
  at?: Time;
}

export interface ServerFlags {
  server?: string;
  token?: string;
}

export const OUTPUTS = ['text', 'json', 'markdown', 'junit'] as const;
export const FAIL_ON = [...SEVERITIES, 'failed', 'pending', 'unchecked'] as const;

export type Output = (typeof OUTPUTS)[number];
export type FailOn = (typeof FAIL_ON)[number];

export interface ScanFlags extends AtFlag, ClusterFlags, JudgingFlags, ServerFlags {
  json?: boolean;
  output?: Output;
  failOn?: FailOn[][];
  wait?: number;
  timeout?: number;
}

const repeatable = true;

export const DEMO = new Flag('--demo', 'play made-up incidents, with no cluster');
export const DATA_DIR = new Flag(
  '--data-dir <dir>',
  "where history is kept; default: the user's data folder",
);
export const DATABASE_URL = new Flag(
  '--database-url <url>',
  'the PostgreSQL database where history is kept',
);
export const AT = new Flag(
  '--at <time>',
  'judge as of this time; default: when the capture was taken',
  { parse: timeValue },
);

export const JUDGING = [
  new Flag('--config <file>', 'a YAML config file'),
  new Flag('--profile <path>', 'an operator profile, or a folder of them', { repeatable }),
  new Flag('--no-builtin-profiles', 'judge without the built-in profiles'),
];

/** These apply to a capture as well as to a cluster. */
export const SELECTION = [
  new Flag('--cluster-name <name>', 'what to call each cluster, in the order of the contexts', {
    repeatable,
  }),
  new Flag('-n, --namespace <name>', 'default: all that may be read', { repeatable }),
  new Flag(
    '--select <pattern>',
    "kinds to judge: rabbitmq.com, shovels.rabbitmq.com, '*.fluxcd.io'; default: every CRD",
    { repeatable },
  ),
  new Flag('--exclude <pattern>', 'kinds to leave out', { repeatable }),
  new Flag('-l, --selector <labels>', 'only resources with these labels: team=a,tier!=web'),
  new Flag('--no-logs', "do not read the controllers' pod logs"),
  new Flag('--logs <group=file>', "a local file that is the log of an API group's controller", {
    repeatable,
    parse: localLogValue,
    attribute: 'localLogs',
  }),
];

export const CLUSTER = [
  new Flag(
    '--kubeconfig <file>',
    "default: KUBECONFIG, then ~/.kube/config, then the pod's service account",
  ),
  new Flag('--context <name>', 'a cluster to read; default: the current context', { repeatable }),
  ...SELECTION,
];

export const SERVER = [
  new Flag('--server <url>', 'ask a running Crosscheck, in place of the cluster', {
    parse: publicUrlValue,
  }),
  new Flag('--token <token>', 'a Kubernetes token for that server; better set CROSSCHECK_TOKEN'),
];

export const LISTEN = [
  new Flag('--host <address>', 'the address to listen on').default('127.0.0.1'),
  new Flag('--port <number>', 'the port; 0 for any free one', { parse: portValue }).default(4310),
  new Flag('--public-url <url>', 'the URL that others open; its path is the sub-path', {
    parse: publicUrlValue,
  }),
  new Flag('--allow-host <name>', 'another host name to answer to', { repeatable }),
  new Flag('--allow-unauthenticated-access', 'listen beyond loopback, with no sign-in'),
  DATA_DIR,
  new Flag('--upload-max-size <size>', 'the largest file to take; default: 256MiB', {
    parse: sizeValue,
  }),
  new Flag('--upload-quota <size>', 'the room for all uploads; default: 1GiB', {
    parse: sizeValue,
  }),
  new Flag('--upload-memory <size>', 'the heap for reading one upload; default: 1GiB', {
    parse: sizeValue,
  }),
  new Flag('--log-level <level>', `${LOG_LEVELS.join(', ')}; default: info`, {
    parse: oneOf(LOG_LEVELS),
  }),
  new Flag('--log-format <format>', 'text or json; default: text on a terminal', {
    parse: oneOf(LOG_FORMATS),
  }),
  new Flag('--dev', 'serve the pages from source, for `npm run dev`').hideHelp(),
];
