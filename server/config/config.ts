import path from 'node:path';
import type { MuteRequest } from '@/lib/api/mutes';
import { DAY, parseDuration } from '@/lib/model/time';
import type { ReceiverConfig } from '@/server/alerts/alerts-config';
import type { AuthConfig } from '@/server/auth/auth-config';
import type { ClusterFlags, JudgingFlags } from '@/server/cli/options';
import type { EngineSettings } from '@/server/engine/settings';
import type { MetricsConfig } from '@/server/metrics/metrics-config';
import type { ClusterOptions } from '@/server/sources/cluster/cluster-options';
import type { Retention } from '@/server/store/store';
import type { UploadLimits } from '@/server/uploads/messages';
import { UserError } from '@/server/common/user-error';
import type { ConfigFile } from './config-schema';
import { loadProfiles } from './load-profiles';
import { parseSize } from './size';
import { parseYamlFile } from './yaml-file';

export interface RetentionFlags {
  retention?: number;
  maxSize?: number;
}

export interface UploadFlags {
  uploadMaxSize?: number;
  uploadQuota?: number;
  uploadMemory?: number;
}

export interface Config {
  cluster: ClusterOptions;
  settings: EngineSettings;
  uploads: UploadLimits;
  mutes: MuteRequest[];
  retention: Retention;
  /** Absent where there is no sign-in. */
  auth?: AuthConfig;
  receivers: ReceiverConfig[];
  metrics: MetricsConfig;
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
    settings: engineSettings(flags, file),
    uploads: uploadLimits(flags, file),
    mutes: file.mutes ?? [],
    retention: retention(flags, file),
    auth: auth(flags, file),
    receivers: file.alerts?.receivers ?? [],
    metrics: file.metrics ?? {},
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

function engineSettings(flags: JudgingFlags, file: ConfigFile): EngineSettings {
  const configFolder = path.dirname(flags.config ?? '.');
  const fromFile = (file.profiles ?? []).map((profile) => path.resolve(configFolder, profile));
  const profiles = loadProfiles({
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
    maxSize: flags.uploadMaxSize ?? parseSize(maxSize) ?? DEFAULT_UPLOADS.maxSize,
    quota: flags.uploadQuota ?? parseSize(quota) ?? DEFAULT_UPLOADS.quota,
    memory: flags.uploadMemory ?? parseSize(memory) ?? DEFAULT_UPLOADS.memory,
  };
}

function retention(flags: RetentionFlags, file: ConfigFile): Retention {
  const { maxAge = '', maxSize = '' } = file.retention ?? {};
  return {
    maxAge: flags.retention ?? parseDuration(maxAge) ?? DEFAULT_RETENTION.maxAge,
    maxBytes: flags.maxSize ?? parseSize(maxSize) ?? DEFAULT_RETENTION.maxBytes,
  };
}
