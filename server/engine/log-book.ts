import { workloadNameOf } from '@/lib/controllers/pod';
import { STALL_LIFETIME } from '@/lib/controllers/health';
import { addTime, lastTime } from '@/lib/evidence/trace';
import type { Trace } from '@/lib/evidence/trace';
import type { LogCoverage, LogOrigin, LogState } from '@/lib/model/observation';
import type { Time } from '@/lib/model/time';
import { Journal, newTrace } from './journal';
import type { Remark } from './journal';
import type { Platform } from './platform';

export interface Stream {
  origin: LogOrigin;
  state: LogState;
  why?: string;
  dropped: number;
}

/** One workload, as its logs show it. */
export class Speaker {
  readonly streams = new Map<string, Stream>();
  /** The kinds that it has spoken of. */
  readonly kinds = new Set<string>();
  /** Its errors that name no resource. */
  readonly journal = new Journal();
  workedAt: Time | undefined;
  stall: Trace | undefined;

  constructor(
    readonly namespace: string,
    readonly name: string,
  ) {}

  noteStall(remark: Remark): void {
    const gap = this.stall ? remark.at - lastTime(this.stall) : Infinity;
    if (gap > STALL_LIFETIME) this.stall = newTrace(remark);
    else if (this.stall && gap > -STALL_LIFETIME) addTime(this.stall, remark.at);
  }
}

/** Whose logs are read, and how that is going. */
export class LogBook {
  private readonly speakers = new Map<string, Speaker>();
  private readonly byOrigin = new Map<string, Speaker>();

  constructor(private readonly platform: Platform) {}

  all(): Speaker[] {
    return [...this.speakers.values()];
  }

  /** A loose file tells a workload's name but not its namespace. */
  find(namespace: string, name: string): Speaker | undefined {
    return this.speakers.get(`${namespace}/${name}`) ?? this.speakers.get(`/${name}`);
  }

  speakerOf(origin: LogOrigin, firstState: LogState): Speaker {
    const known = this.byOrigin.get(origin.id);
    if (known) return known;
    const { namespace = '', pod: podName = origin.id } = origin;
    const pod = this.platform.pod(namespace, podName);
    const name = pod ? this.platform.workloadOf(pod) : workloadNameOf(podName);
    const speaker = this.speakers.get(`${namespace}/${name}`) ?? new Speaker(namespace, name);
    speaker.streams.set(origin.id, { origin, state: firstState, dropped: 0 });
    this.speakers.set(`${namespace}/${name}`, speaker);
    this.byOrigin.set(origin.id, speaker);
    return speaker;
  }

  record({ origin, state, why, dropped = 0 }: LogCoverage): void {
    this.speakerOf(origin, state).streams.set(origin.id, { origin, state, why, dropped });
  }

  /** Forgets the pods' streams that are no longer followed, and returns their ids. */
  keepOnly(originIds: ReadonlySet<string>): string[] {
    const dropped: string[] = [];
    for (const [id, speaker] of this.byOrigin) {
      const isLocalFile = speaker.streams.get(id)?.origin.group !== undefined;
      if (originIds.has(id) || isLocalFile) continue;
      speaker.streams.delete(id);
      this.byOrigin.delete(id);
      dropped.push(id);
      // The pods of short-lived resources would otherwise leave one behind each.
      const isSpent = speaker.streams.size === 0 && speaker.kinds.size === 0 && !speaker.stall;
      if (isSpent) this.speakers.delete(`${speaker.namespace}/${speaker.name}`);
    }
    return dropped;
  }
}
