import { cannotList, healthOf, REFUSED_LIST_LIFETIME } from '@/lib/controllers/health';
import type { Health, Outage } from '@/lib/controllers/health';
import type { Lease } from '@/lib/controllers/lease';
import type { Pod } from '@/lib/controllers/pod';
import { accountOf, namespacedName } from '@/lib/controllers/workload';
import type { Workload } from '@/lib/controllers/workload';
import { displayName } from '@/lib/model/kube';
import type { GroupKind } from '@/lib/model/kube';
import { MINUTE, SECOND } from '@/lib/model/time';
import type { Time } from '@/lib/model/time';
import type { KindOutage } from '@/lib/rules/context';
import { ERROR_LIFETIME } from '@/lib/rules/error-run';
import { LEASE, POD, RBAC_KINDS, WORKLOAD_KINDS } from '../built-in-kinds';
import { ANY_KIND, NAMELESS_ERROR_LIFETIME } from '../logs/log-source';
import type { LogSource, LogStream } from '../logs/log-source';
import type { WatchStates } from '../objects/watch-states';
import { isUnreadable, WATCH_DELAY } from '../policy';
import type { Policy } from '../policy';
import type { KindController, LogAccess } from './kind-controller';
import type { WorkloadIndex } from './workload-index';

/** What examining a controller reads. */
export interface Surroundings {
  now: Time;
  policy: Policy;
  watches: WatchStates;
  workloads: WorkloadIndex;
  sources: ReadonlyMap<string, LogSource>;
}

export interface Examination {
  workload: Workload;
  health: Health;
  pods: Pod[];
  seesPods: boolean;
  source?: LogSource;
  /** Its Lease, if that has run out as far as we have heard. */
  lapsedLease?: Lease;
  /** The times at which its health may change with no observation to say so. */
  deadlines: Time[];
}

/** With a part of what shows its health out of date, or not yet read, nothing is concluded. */
function isOutOfSight(
  { watches, policy }: Surroundings,
  workload: Workload,
  seen: GroupKind[],
): boolean {
  if (workload.type === 'Log') return false;
  const own = WORKLOAD_KINDS.filter(({ kind }) => kind === workload.type);
  return [...own, POD, LEASE].some((kind) => {
    const watch = watches.stateOf(kind, workload.namespace);
    // We do without what we have never had the permission to see.
    const isDoneWithout =
      watch?.state === 'forbidden' && !own.includes(kind) && !seen.includes(kind);
    return !policy.isCurrent(watch) && watch?.state !== 'dropped' && !isDoneWithout;
  });
}

export function examine(around: Surroundings, workload: Workload, crashLoop?: Outage): Examination {
  const { workloads, sources, watches, policy, now } = around;
  const pods = workloads.podsOf(workload);
  const [lease] = workloads.leasesOf(workload);
  const source = sources.get(namespacedName(workload));
  const leaseSeenAt = lease ? policy.leaseSeenAt(lease, workloads.leases.values()) : now;
  const refusedLists = source?.refusedLists.get(ANY_KIND);
  const { lastWords, workedAt } = source ?? {};
  const seen = [...(pods.length > 0 ? [POD] : []), ...(lease ? [LEASE] : [])];
  const health = isOutOfSight(around, workload, seen)
    ? 'unknown'
    : healthOf({
        workload,
        pods,
        lease,
        leaseSeenAt,
        refusedLists,
        lastWords,
        crashLoop,
        workedAt,
        now,
      });
  const complaints = [...(source?.refusedLists.values() ?? [])];
  return {
    workload,
    health,
    pods,
    seesPods: pods.length > 0 && policy.isCurrent(watches.stateOf(POD, workload.namespace)),
    source,
    lapsedLease:
      lease && lease.expiresAt < leaseSeenAt && pods.some(({ name }) => name === lease.holder)
        ? lease
        : undefined,
    deadlines: [
      ...(lease ? [lease.expiresAt + WATCH_DELAY + SECOND] : []),
      ...pods.flatMap(({ containers }) => containers.flatMap((one) => one.crashLoop?.endsAt ?? [])),
      ...complaints.map(({ lastAt }) => lastAt + REFUSED_LIST_LIFETIME),
      ...[...(source?.refusedStatuses.values() ?? [])].map(({ lastAt }) => lastAt + ERROR_LIFETIME),
      ...(source?.namelessErrors ? [source.namelessErrors.lastAt + NAMELESS_ERROR_LIFETIME] : []),
      ...[...(source?.streams.values() ?? [])].map(({ since }) => since + LONGEST_BACKLOG),
    ],
  };
}

/** Whether it had the permission to write the status, and has it no more. */
export function hasLostPermission(
  { workloads, watches, policy }: Surroundings,
  { kind, fits, usesStatusSubresource }: KindController,
  workload: Workload,
  plural: string,
): boolean {
  const account = accountOf(workload);
  const seesRoles = RBAC_KINDS.every((rbac) => policy.isCurrent(watches.stateOf(rbac, '')));
  const mayWrite = workloads.mayWrite(account, kind.group, `${plural}/status`);
  const fit = fits.get(account);
  return seesRoles && (fit === 'status' || (fit === 'group' && usesStatusSubresource)) && !mayWrite;
}

/** Whether its roles now allow the status writes that its log shows were forbidden. */
export function hasRegainedPermission(
  { workloads }: Surroundings,
  { kind }: KindController,
  { workload, source }: Examination,
  plural: string,
): boolean {
  const refusal = source?.refusedStatuses.get(`${plural}.${kind.group}`);
  const isAllowedIn = (namespace: string): boolean | undefined =>
    workloads.mayWrite(
      accountOf(workload),
      kind.group,
      `${plural}/status`,
      namespace,
      refusal?.verb,
    );
  if (!refusal || ![...refusal.namespaces].every(isAllowedIn)) return false;
  // If it was refused under these very roles, something else refuses it.
  return workloads.mayHaveChangedSince(accountOf(workload), refusal.lastAt - MINUTE);
}

function mayNotWriteStatus(
  around: Surroundings,
  controller: KindController,
  examination: Examination,
  plural: string,
): KindOutage | undefined {
  const { workloads, now } = around;
  const { kind, lastStatusWriteAt, lostPermissionAt } = controller;
  const { workload, source } = examination;
  const what = `is forbidden to write ${plural}/status`;
  const mayWrite = workloads.mayWrite(accountOf(workload), kind.group, `${plural}/status`);
  const refusal = source?.refusedStatuses.get(`${plural}.${kind.group}`);
  const isDenied = mayWrite === false || lostPermissionAt !== undefined;
  const isCurrent = refusal && (isDenied || now < refusal.lastAt + ERROR_LIFETIME);
  const stands = isCurrent && !hasRegainedPermission(around, controller, examination, plural);
  if (refusal && stands && lastStatusWriteAt <= refusal.lastAt) {
    const { evidence } = refusal;
    const namespaces = isDenied ? undefined : [...refusal.namespaces];
    const since = Math.min(evidence.at, lostPermissionAt ?? Infinity);
    return {
      since,
      what,
      isInferred: false,
      evidence: [evidence],
      namespaces,
      isOfStatusWrites: true,
    };
  }
  if (lostPermissionAt === undefined || lastStatusWriteAt > lostPermissionAt) return undefined;
  const text = `The service account ${accountOf(workload)} lost the permission to update ${plural}/status`;
  const evidence = [{ source: 'controller' as const, at: lostPermissionAt, text }];
  return { since: lostPermissionAt, what, isInferred: false, evidence, isOfStatusWrites: true };
}

function cannotListKind(
  { now }: Surroundings,
  { kind }: KindController,
  { source }: Examination,
  plural: string,
): KindOutage | undefined {
  const outageFor = (subject: string): Outage | undefined =>
    cannotList(source?.refusedLists.get(subject), now);
  const own = outageFor(`${plural}.${kind.group}`) ?? outageFor(kind.kind);
  if (own) return own;
  // Many controllers do without some kind, and others wait for it before they do anything.
  const [other] = [...(source?.refusedLists.keys() ?? [])].flatMap(
    (subject) => outageFor(subject) ?? [],
  );
  const isIdle = other && (source?.workedAt ?? 0) <= other.since + MINUTE;
  return isIdle ? { ...other, isOnlyForWaiting: true } : undefined;
}

/** A controller with no Lease can freeze with its pod ready. What shows that is the work that piles up. */
function leavesEditsUnanswered(
  { waiting, reports, lastStatusWriteAt }: KindController,
  { source }: Examination,
): KindOutage | undefined {
  const lastSignOfLife = Math.max(lastStatusWriteAt, source?.workedAt ?? 0);
  const unanswered = (reports && waiting.size > 1 ? [...waiting] : [])
    .filter(([, { since }]) => since > lastSignOfLife)
    .sort(([, a], [, b]) => a.since - b.since);
  const [, second] = unanswered;
  if (!second || !unanswered.some(([, { isEdit }]) => isEdit)) return undefined;
  const evidence = unanswered.slice(0, 2).map(([{ object }, { since, isEdit }]) => ({
    source: 'controller' as const,
    at: since,
    text: `${displayName(object.key)} was ${isEdit ? 'edited' : 'created'}, and has had no answer`,
    needs: { group: object.key.group, kind: object.key.kind, namespace: object.key.namespace },
  }));
  // A busy controller may need a few minutes for its queue.
  const since = second[1].since + 3 * MINUTE;
  return {
    since,
    what: 'has stopped answering',
    isInferred: true,
    evidence,
    isOnlyForWaiting: true,
  };
}

export function kindOutageOf(
  around: Surroundings,
  controller: KindController,
  examination: Examination,
  plural: string,
): KindOutage | undefined {
  return (
    mayNotWriteStatus(around, controller, examination, plural) ??
    cannotListKind(around, controller, examination, plural) ??
    leavesEditsUnanswered(controller, examination)
  );
}

/** After this long, a log that is still pending no longer holds up the rules that read it. */
const LONGEST_BACKLOG = MINUTE;

const SEARCHING: LogAccess = { covered: false };
const lacking = (why: string): LogAccess => ({ covered: false, why });
const isHeard = ({ state }: LogStream): boolean => state === 'following' || state === 'ended';

function whyNotFound({ watches }: Surroundings): LogAccess {
  const states = [...WORKLOAD_KINDS, ...RBAC_KINDS, POD].map((kind) => watches.overall(kind));
  if (states.some((watch) => watch?.state === 'pending')) return SEARCHING;
  const refusal = states.find((watch) => watch?.state === 'forbidden')?.why;
  return lacking(`its controller was not found${refusal ? `: ${refusal}` : ''}`);
}

/** Such errors may be about any of its resources, so none of them can be called fully checked. */
function whyUnclear({ now }: Surroundings, sources: LogSource[]): string | undefined {
  const keepsFailing = ({ namelessErrors: run }: LogSource): boolean =>
    run !== undefined &&
    run.lastAt - run.evidence.at >= NAMELESS_ERROR_LIFETIME &&
    now < run.lastAt + NAMELESS_ERROR_LIFETIME;
  return sources.some(keepsFailing) ? 'it keeps logging errors that name no resource' : undefined;
}

export function logAccessOf(
  around: Surroundings,
  sources: LogSource[],
  controller: Examination | undefined,
): LogAccess {
  const streams = sources.flatMap((source) => [...source.streams.values()]);
  const pending = streams.filter(({ state }) => state === 'pending');
  if (pending.length > 0) {
    const isCatchingUp = pending.some(({ since }) => around.now < since + LONGEST_BACKLOG);
    return { covered: false, isCatchingUp };
  }
  const cut = streams.find(({ dropped }) => dropped > 0);
  const whyCut = cut && (cut.why ?? `some lines of ${cut.origin.id} were left out`);
  if (streams.some(isHeard)) return { covered: true, why: whyCut ?? whyUnclear(around, sources) };
  if (streams.length > 0) return lacking(streams[0]?.why ?? 'the log cannot be read');
  if (!around.policy.want) return lacking('the capture holds no log of its controller');
  if (!controller) return whyNotFound(around);

  const { workload, pods } = controller;
  const watch = around.watches.stateOf(POD, workload.namespace);
  if (isUnreadable(watch)) return lacking(watch?.why ?? 'pods cannot be listed');
  const hasLog = pods.some(({ containers }) => containers.some(({ hasStarted }) => hasStarted));
  return watch?.state !== 'listed' || hasLog
    ? SEARCHING
    : lacking(`${namespacedName(workload)} has no running pod`);
}
