// The flags that more than the command line needs to know of. server/cli declares and parses them.

export const LOG_LEVELS = ['debug', 'info', 'warn', 'error'] as const;
export const LOG_FORMATS = ['text', 'json'] as const;
export const ROLES = ['all', 'collector', 'web'] as const;

/** How to judge, whatever the source. */
export interface JudgingFlags {
  config?: string;
  profile?: string[];
  builtinProfiles?: boolean;
}

export interface LocalLog {
  group: string;
  file: string;
}

/** What to read from a live cluster. */
export interface ClusterFlags {
  kubeconfig?: string;
  context?: string[];
  clusterName?: string[];
  namespace?: string[];
  select?: string[];
  exclude?: string[];
  selector?: string;
  /** False with `--no-logs`. */
  logs?: boolean;
  localLogs?: LocalLog[];
}

export interface RetentionFlags {
  retention?: number;
  maxSize?: number;
}

export interface UploadFlags {
  uploadMaxSize?: number;
  uploadQuota?: number;
  uploadMemory?: number;
}

/** For the commands that serve the dashboard. */
export interface ListenFlags extends UploadFlags {
  host: string;
  port: number;
  publicUrl?: string;
  allowHost?: string[];
  allowUnauthenticatedAccess?: boolean;
  dataDir?: string;
  logLevel?: (typeof LOG_LEVELS)[number];
  logFormat?: (typeof LOG_FORMATS)[number];
  /** Set by `mcp`, whose standard output is the protocol's. */
  logsToStderr?: boolean;
  dev?: boolean;
}

export interface ServeFlags extends ClusterFlags, JudgingFlags, ListenFlags, RetentionFlags {
  auditLog?: string[];
  demo?: boolean;
  databaseUrl?: string;
  role: (typeof ROLES)[number];
}
