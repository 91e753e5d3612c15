// Resolves the settings of one run. Each comes from a flag or its variable, else from the config
// file, else from a default. Everything above this layer is given the result, and reads neither.
import path from 'node:path';
import type { MuteRequest } from '@/lib/api/mutes';
import type { LinkTemplate } from '@/lib/api/overview';
import type { Selection } from '@/lib/model/selection';
import { DAY, parseDuration } from '@/lib/model/time';
import type { ProfileSet } from '@/lib/profiles/profile-set';
import type { RuleSettings } from '@/lib/profiles/schema';
import { parseBytes } from '@/lib/text/bytes';
import { UserError } from '@/server/common/user-error';
import type { ReceiverConfig } from './alerts-config';
import type { AuthConfig } from './auth-config';
import type { ConfigFile, MetricsConfig } from './config-schema';
import type { ClusterFlags, JudgingFlags, RetentionFlags, UploadFlags } from './flags';
import { loadProfiles } from './load-profiles';
import { parseYamlFile } from './yaml-file';

export interface ClusterOptions {
  /** A kubeconfig file. Without it: `KUBECONFIG`, `~/.kube/config`, then the pod's own account. */
  kubeconfig?: string;
  /** One source for each. Empty for the current context. */
  contexts: string[];
  /** Display names, in the order of `contexts`. A context's own name is the default. */
  clusterNames: string[];
  /** Where selected kinds are watched. Empty for every namespace. */
  namespaces: string[];
  selection: Selection;
  /** A label selector for the selected kinds. */
  selector?: string;
  /** Whether controllers' pod logs may be read. */
  logs: boolean;
}

/** In bytes. */
export interface UploadLimits {
  /** Of one file, as it is sent. */
  maxSize: number;
  /** Of all uploads together, as they are stored. */
  quota: number;
  /** The heap of the process that reads one. */
  memory: number;
}

export interface Retention {
  maxAge: number;
  maxBytes: number;
}

export interface Config {
  cluster: ClusterOptions;
  settings: { profiles: ProfileSet; rules: RuleSettings };
  uploads: UploadLimits;
  mutes: MuteRequest[];
  retention: Retention;
  /** Absent where there is no sign-in. */
  auth?: AuthConfig;
  receivers: ReceiverConfig[];
  metrics: MetricsConfig;
  links: LinkTemplate[];
}

const DEFAULT_RETENTION: Retention = { maxAge: 14 * DAY, maxBytes: 1024 ** 3 };
const DEFAULT_UPLOADS: UploadLimits = {
  maxSize: 256 * 1024 ** 2,
  quota: 1024 ** 3,
  memory: 1024 ** 3,
};

/** Building the schema would cost a small `scan` a tenth of its time, so it waits for a file. */
async function readConfigFile(file: string): Promise<ConfigFile> {
  const { configFileSchema } = await import('./config-schema');
  return parseYamlFile(file, configFileSchema);
}

/** A flag or its variable wins over the config file, and the file over the default. */
export async function resolveConfig(
  flags: JudgingFlags & ClusterFlags & RetentionFlags & UploadFlags,
): Promise<Config> {
  const file: ConfigFile = flags.config ? await readConfigFile(flags.config) : { version: 1 };
  return {
    cluster: clusterOptions(flags, file),
    settings: await engineSettings(flags, file),
    uploads: uploadLimits(flags, file),
    mutes: file.mutes ?? [],
    retention: retention(flags, file),
    auth: auth(flags, file),
    receivers: file.alerts?.receivers ?? [],
    metrics: file.metrics ?? {},
    links: file.links ?? [],
  };
}

function clusterOptions(flags: ClusterFlags, file: ConfigFile): ClusterOptions {
  const contexts = flags.context ?? file.clusters?.map(({ context }) => context) ?? [];
  return {
    kubeconfig: flags.kubeconfig,
    contexts,
    clusterNames: clusterNames(contexts, flags.clusterName ?? [], file),
    namespaces: flags.namespace ?? file.namespaces ?? [],
    selection: {
      select: flags.select ?? file.select ?? [],
      exclude: flags.exclude ?? file.exclude ?? [],
    },
    selector: flags.selector ?? file.selector,
    logs: flags.logs ?? true,
  };
}

function clusterNames(contexts: string[], given: string[], file: ConfigFile): string[] {
  if (given.length > Math.max(contexts.length, 1)) {
    throw new UserError('--cluster-name was given more often than --context');
  }
  if (contexts.length === 0) return given;

  const inFile = new Map(file.clusters?.map(({ context, name }) => [context, name]));
  const names = contexts.map((context, index) => given[index] ?? inFile.get(context) ?? context);
  const repeated = names.find((name, index) => names.indexOf(name) !== index);
  if (repeated) throw new UserError(`two clusters are named ${repeated}`);
  return names;
}

async function engineSettings(flags: JudgingFlags, file: ConfigFile): Promise<Config['settings']> {
  const configFolder = path.dirname(flags.config ?? '.');
  const fromFile = (file.profiles ?? []).map((profile) => path.resolve(configFolder, profile));
  const profiles = await loadProfiles({
    paths: [...fromFile, ...(flags.profile ?? [])],
    builtIn: flags.builtinProfiles !== false && file.builtinProfiles !== false,
  });
  return { profiles, rules: file.rules ?? {} };
}

function auth(flags: JudgingFlags, { auth }: ConfigFile): AuthConfig | undefined {
  if (!auth?.oidc?.clientSecretFile) return auth;
  const configFolder = path.dirname(flags.config ?? '.');
  const clientSecretFile = path.resolve(configFolder, auth.oidc.clientSecretFile);
  return { ...auth, oidc: { ...auth.oidc, clientSecretFile } };
}

function uploadLimits(flags: UploadFlags, file: ConfigFile): UploadLimits {
  const { maxSize = '', quota = '', memory = '' } = file.uploads ?? {};
  return {
    maxSize: flags.uploadMaxSize ?? parseBytes(maxSize) ?? DEFAULT_UPLOADS.maxSize,
    quota: flags.uploadQuota ?? parseBytes(quota) ?? DEFAULT_UPLOADS.quota,
    memory: flags.uploadMemory ?? parseBytes(memory) ?? DEFAULT_UPLOADS.memory,
  };
}

function retention(flags: RetentionFlags, file: ConfigFile): Retention {
  const { maxAge = '', maxSize = '' } = file.retention ?? {};
  return {
    maxAge: flags.retention ?? parseDuration(maxAge) ?? DEFAULT_RETENTION.maxAge,
    maxBytes: flags.maxSize ?? parseBytes(maxSize) ?? DEFAULT_RETENTION.maxBytes,
  };
}
