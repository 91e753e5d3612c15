import type { LogSign } from '@/lib/controllers/choose-controller';
import { REFUSED_LIST_LIFETIME } from '@/lib/controllers/health';
import type { Complaint } from '@/lib/controllers/health';
import { refusalIn } from '@/lib/logs/refusal';
import { kindName } from '@/lib/model/kube';
import type { GroupKind } from '@/lib/model/kube';
import type { LogOrigin, LogState } from '@/lib/model/observation';
import { MINUTE } from '@/lib/model/time';
import type { Time } from '@/lib/model/time';
import type { Evidence } from '@/lib/model/verdict';
import { ERROR_LIFETIME } from '@/lib/rules/error-run';
import { ActivityLog } from './message-log';
import type { LogEntry } from './message-log';

/** The log of one container, or one file. */
export interface LogStream {
  origin: LogOrigin;
  state: LogState;
  since: Time;
  why?: string;
  dropped: number;
}

export interface StatusRefusal extends Complaint {
  namespaces: Set<string>;
  /** A role that allows `update` does not help a controller that uses `patch`. */
  verb?: string;
}

/** Installers, backup tools and the API server speak of many groups, and reconcile none of them. */
const MANY_GROUPS = 4;

const WEAKEST_FIRST: LogSign[] = ['mentions', 'works', 'reconciles'];

/** The Go type in client-go's "failed to list *v1.Anvil". */
const LISTED_TYPE = /\*v\w+\.(\w+):/;

/** Errors that name no resource are a run while they come at least this often. */
export const NAMELESS_ERROR_LIFETIME = 5 * MINUTE;

/** Stands for every kind, where a refusal names none or is of the controller's credentials. */
export const ANY_KIND = '';

const evidenceOf = ({ at, text, origin, needs }: LogEntry): Evidence => {
  return { source: 'log', at, text: structuredClone(text), origin, needs };
};

/** Extends a complaint, or begins a new one after a pause in which the request must have worked. */
function repeated(known: Complaint | undefined, entry: LogEntry, lifetime: number): Complaint {
  if (!known || entry.at - known.lastAt > lifetime)
    return { evidence: evidenceOf(entry), lastAt: entry.at };
  const isEarlier = entry.at < known.evidence.at && known.evidence.at - entry.at <= lifetime;
  const evidence = isEarlier ? evidenceOf(entry) : known.evidence;
  return { evidence, lastAt: Math.max(known.lastAt, entry.at) };
}

/** One workload, as its logs show it. */
export class LogSource {
  readonly streams = new Map<string, LogStream>();
  /** Its errors that name no resource. */
  readonly unattributed = new ActivityLog();
  /** By `plural.group`, by the name of a kind, or under `ANY_KIND`. */
  readonly refusedLists = new Map<string, Complaint>();
  /** By `plural.group`. */
  readonly refusedStatuses = new Map<string, StatusRefusal>();
  /** The API group that the user said it is about. */
  group: string | undefined;
  /** Its latest run of errors that name no resource. */
  namelessErrors: Complaint | undefined;
  workedAt: Time | undefined;
  lastWords: Evidence | undefined;
  private diedAt = 0;
  private readonly kinds = new Map<string, LogSign>();
  private readonly groups = new Set<string>();

  constructor(
    readonly namespace: string,
    readonly name: string,
  ) {}

  get id(): string {
    return `${this.namespace}/${this.name}`;
  }

  /** The kinds and the `plural.group` names that it has had to do with. */
  get subjects(): string[] {
    return [...this.kinds.keys(), ...this.refusedStatuses.keys(), ...this.refusedLists.keys()];
  }

  signFor(kind: GroupKind, plural: string): LogSign | undefined {
    const resource = `${plural}.${kind.group}`;
    if (this.refusedStatuses.has(resource)) return 'writes';
    const sign = this.kinds.get(kindName(kind));
    if (sign === 'reconciles') return sign;
    if (this.group === kind.group) return 'works';
    // A log that fails to list many kinds is as likely that of a backup tool.
    if (!sign && !this.refusedLists.has(resource) && !this.refusedLists.has(kind.kind))
      return undefined;
    return this.groups.size < MANY_GROUPS ? (sign ?? 'works') : 'mentions';
  }

  /** Returns whether that is news. */
  noteKind(kind: GroupKind, sign: LogSign): boolean {
    const known = this.kinds.get(kindName(kind));
    if (known && WEAKEST_FIRST.indexOf(known) >= WEAKEST_FIRST.indexOf(sign)) return false;
    this.kinds.set(kindName(kind), sign);
    this.groups.add(kind.group);
    return true;
  }

  noteNamelessError(entry: LogEntry): void {
    this.namelessErrors = repeated(this.namelessErrors, entry, NAMELESS_ERROR_LIFETIME);
  }

  /** Takes note of what a failure says about the workload itself. `said` is its message, uncut. */
  noteFailure(entry: LogEntry, said: string): void {
    const { meaning, at } = entry;
    const refusal = refusalIn(said);
    const resource = refusal && `${refusal.resource}.${refusal.group}`;
    if (meaning === 'stalled') {
      // Without its credentials or its Lease, it works on no kind at all.
      const stopsAll = /unauthorized/i.test(said) || refusal?.resource === 'leases';
      const subject = stopsAll ? ANY_KIND : (resource ?? LISTED_TYPE.exec(said)?.[1] ?? ANY_KIND);
      for (const key of new Set([subject, LISTED_TYPE.exec(said)?.[1] ?? subject])) {
        this.refusedLists.set(
          key,
          repeated(this.refusedLists.get(key), entry, REFUSED_LIST_LIFETIME),
        );
      }
      if (refusal) this.groups.add(refusal.group);
    } else if (meaning === 'status-refused' && resource) {
      const known = this.refusedStatuses.get(resource);
      const namespaces = known?.namespaces ?? new Set<string>();
      namespaces.add(/in the namespace \\*"([\w-]+)/.exec(said)?.[1] ?? '');
      this.refusedStatuses.set(resource, {
        ...repeated(known, entry, ERROR_LIFETIME),
        namespaces,
        verb: refusal?.verb,
      });
    }
    // A process that is ending often logs lesser errors after the one that ended it.
    if (meaning === 'fatal') this.diedAt = Math.max(this.diedAt, at);
    const isTelling = meaning === 'fatal' || at > this.diedAt + MINUTE;
    if (isTelling && at >= (this.lastWords?.at ?? 0)) this.lastWords = evidenceOf(entry);
  }
}
