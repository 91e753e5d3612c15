import { MINUTE, SECOND } from '@/lib/model/time';

/** Every wait and limit of a cluster source. Durations are in milliseconds. */
export const DEFAULT_TUNING = {
  /** A connection that is silent for three of these is dead. */
  pingInterval: 10 * SECOND,
  /** A PING may be answered by a proxy, so the API server itself is asked too. */
  probeInterval: 30 * SECOND,
  /** For a probe, and for making a connection. */
  probeTimeout: 20 * SECOND,
  /** Longer than the API server's own limit, so that its reason reaches us first. */
  requestTimeout: 70 * SECOND,
  /** The server ends each watch after one to two times this. */
  watchTimeout: 5 * MINUTE,
  /** HTTP/1.1 has no PING: only an overdue watch shows that its connection is dead. */
  watchTimeoutWithoutPing: 30 * SECOND,
  /** How long a watch may outlive its timeout. */
  watchGrace: 20 * SECOND,
  /** Bookmarks come once a minute, so a watch that is silent for longer may be stuck. */
  watchSilence: 65 * SECOND,
  /** A silent watch is resumed for only this long. If it then ends on time, it works. */
  watchCheck: 2 * SECOND,
  emptyWatchChecksPerSecond: 2,
  /** A watch that cannot be resumed fails at once, so one that lasts this long has caught up. */
  watchSettle: 500,
  /** A longer gap between two ticks of our own clock means that the machine slept. */
  sleepGap: 30 * SECOND,
  tickInterval: SECOND,

  /** As in client-go, retries are 0.8 s to 30 s apart. Jitter stretches each of these up to twice. */
  firstBackoff: 800,
  longestBackoff: 15 * SECOND,
  longestProbeBackoff: 4 * SECOND,
  forbiddenRetry: 15 * SECOND,
  forbiddenRetriesPerSecond: 2,
  credentialsLifetime: MINUTE,
  /** Long enough for a plugin that has someone sign in with a browser. */
  pluginTimeout: 2 * MINUTE,
  /** Only where CRDs cannot be watched. */
  discoveryInterval: 30 * SECOND,

  requestsPerSecond: 200,
  concurrentLists: 8,
  concurrentGets: 8,
  /** Slower answers than this lower the three limits above. */
  healthyLatency: SECOND,
  pageSize: 500,
  /** A page is parsed whole, so a larger one is asked for again with fewer objects. */
  pageBytes: 32 * 1024 * 1024,
  /** A kind that is needed in more namespaces than this is watched in all of them. */
  namespaceWatches: 10,

  /** Containers beyond this many are polled. */
  logStreams: 50,
  concurrentLogReads: 4,
  logPollInterval: 15 * SECOND,
  /** Nothing shows a dead link between the API server and a kubelet, so a quiet log is reopened. */
  logIdleTimeout: 5 * MINUTE,
  /** A deleted pod's last lines may still be on their way. */
  logLinger: 3 * SECOND,
  logBacklogLines: 50_000,
  logLineBytes: 64 * 1024,
  logBytesPerSecond: 1024 * 1024,

  wallClock: (): number => Date.now(),
};

export type Tuning = typeof DEFAULT_TUNING;
