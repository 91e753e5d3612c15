import { PROGRESS_FIGURE } from '@/lib/evidence/status-marks';
import { addTime, lastTime } from '@/lib/evidence/trace';
import type { Trace } from '@/lib/evidence/trace';
import type { LogLevel, LogMeaning } from '@/lib/logs/record';
import type { Activity } from '@/lib/model/history';
import { MINUTE } from '@/lib/model/time';
import type { Time } from '@/lib/model/time';
import type { Right } from '@/lib/model/verdict';
import { redactText } from '@/lib/redaction/redact-text';

/** One log record, read and attributed. Its headline is redacted, and `raw` not yet. */
export interface Remark {
  at: Time;
  level: LogLevel;
  meaning: LogMeaning;
  fingerprint: string;
  headline: string;
  raw: string;
  origin: string;
  /** Set where the record is an Event written to the log. */
  source?: 'event';
  speaker?: Trace['speaker'];
  needs?: Right;
}

const KEPT_TRACES = 24;
const KEPT_SLOTS = 16;
const LONGEST_LINE = 4000;

/** Routine lines are many, and matter less than errors do, so they are stored more coarsely. */
const SLOT_LENGTHS: Record<Activity['level'], number> = {
  error: 5 * MINUTE,
  warning: 5 * MINUTE,
  info: 15 * MINUTE,
};

/** A slice of a string keeps the whole of it alive, and that may be a megabyte of log. */
const copyOf = (text: string): string => Buffer.from(text).toString();

/** Redacts first, as a cut could leave half a credential that no longer looks like one. */
function storedLine(raw: string): string {
  const line = redactText(raw);
  return copyOf(line.length > LONGEST_LINE ? `${line.slice(0, LONGEST_LINE)}…` : line);
}

const figureIn = (text: string): string | undefined => PROGRESS_FIGURE.exec(text)?.[0];

function levelOf({ level, meaning }: Remark): Activity['level'] {
  if (meaning === 'error' || meaning === 'stalled') return 'error';
  return level === 'error' || level === 'warning' ? 'warning' : 'info';
}

export function newTrace(remark: Remark): Trace {
  const { at, meaning, fingerprint, headline, origin, speaker, needs } = remark;
  const text = copyOf(headline);
  return {
    source: remark.source ?? 'log',
    meaning,
    fingerprint,
    text,
    origin,
    times: [at],
    count: 1,
    speaker,
    needs,
  };
}

/** What the logs have said about one subject: traces for the rules, and activity for the store. */
export class Journal {
  readonly traces: Trace[] = [];
  private slots: Activity[] = [];
  private readonly unsent = new Set<Activity>();

  trace(remark: Remark): void {
    const { at, meaning, fingerprint, origin, headline } = remark;
    const known = this.traces.find(
      (trace) =>
        trace.fingerprint === fingerprint && trace.origin === origin && trace.meaning === meaning,
    );
    if (!known) return this.addTrace(newTrace(remark));

    if (at >= lastTime(known) && known.text !== headline) {
      const isProgress = meaning !== 'error' && figureIn(headline) !== figureIn(known.text);
      if (isProgress) known.advancedAt = at;
      known.text = copyOf(headline);
    }
    addTime(known, at);
  }

  file(remark: Remark): void {
    const { at, fingerprint, origin, needs, raw } = remark;
    const level = levelOf(remark);
    const key = `${origin} ${fingerprint} ${Math.floor(at / SLOT_LENGTHS[level])}`;
    let slot = this.slots.find((candidate) => candidate.key === key);
    if (!slot) {
      const text = storedLine(raw);
      slot = {
        key,
        source: 'log',
        fingerprint,
        level,
        text,
        origin,
        firstAt: at,
        lastAt: at,
        count: 0,
        needs,
      };
      this.slots = [...this.slots.slice(1 - KEPT_SLOTS), slot];
    }
    slot.firstAt = Math.min(slot.firstAt, at);
    slot.lastAt = Math.max(slot.lastAt, at);
    slot.count++;
    this.unsent.add(slot);
  }

  takeActivity(): Activity[] {
    const activity = [...this.unsent].map((slot) => ({ ...slot }));
    this.unsent.clear();
    return activity;
  }

  /** Mere signs of work go first, so that chatter never pushes out an error or a success. */
  private addTrace(trace: Trace): void {
    if (this.traces.length >= KEPT_TRACES) {
      const crowded = [trace.meaning, 'work'].map((meaning) =>
        this.traces.filter((old) => old.meaning === meaning),
      );
      const candidates = crowded.find((group) => group.length >= KEPT_TRACES / 4) ?? this.traces;
      const oldest = candidates.reduce((a, b) => (lastTime(b) < lastTime(a) ? b : a));
      this.traces.splice(this.traces.indexOf(oldest), 1);
    }
    this.traces.push(trace);
  }
}
