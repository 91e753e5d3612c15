import { addTime, lastTime } from '@/lib/evidence/message-series';
import type { MessageSeries } from '@/lib/evidence/message-series';
import { hashText } from '@/lib/evidence/spec-digest';
import { PROGRESS_FIGURE } from '@/lib/evidence/status-marks';
import { MERGED_LINES } from '@/lib/model/history';
import type { Activity } from '@/lib/model/history';
import { MINUTE } from '@/lib/model/time';
import type { Time } from '@/lib/model/time';
import { redactText } from '@/lib/redaction/redact-text';
import { ERROR_LIFETIME } from '@/lib/rules/error-run';
import { ensure } from '../maps';

/** One log record, classified. `text` is redacted, and `raw` is not yet. */
export interface LogEntry extends Pick<
  MessageSeries,
  | 'source'
  | 'meaning'
  | 'basis'
  | 'isFinal'
  | 'fingerprint'
  | 'text'
  | 'origin'
  | 'sender'
  | 'needs'
> {
  at: Time;
  level: Activity['level'];
  raw: string;
}

/** A slice of a string keeps the whole of it alive, and that may be a megabyte of log. */
const copyOf = (text: string): string => structuredClone(text);

const figureIn = (text: string): string | undefined => PROGRESS_FIGURE.exec(text)?.[0];

/** Each meaning has its own room, so that chatter never pushes out an error or a success. */
const SERIES_PER_MEANING = 24;

/** Pods come and go. Past this many series, those that have long been silent are dropped. */
const MANY_SERIES = 100;

/** What one log has said about one resource, as the rules need it. */
export class SeriesLog {
  series: MessageSeries[] = [];

  add(entry: LogEntry, readWording: () => MessageSeries['wording']): void {
    const { at } = entry;
    const alike = this.series.filter(
      ({ meaning, source, origin }) =>
        meaning === entry.meaning && source === entry.source && origin === entry.origin,
    );
    const known =
      alike.find((one) => one.fingerprint === entry.fingerprint) ?? this.makeRoom(alike, at);
    if (!known) {
      const { at, raw, level, text, ...message } = entry;
      const wording = readWording();
      this.series.push({ text: copyOf(text), wording, times: [at], count: 1, ...message });
      return;
    }
    if (known.fingerprint !== entry.fingerprint) known.isMerged = true;
    if (at >= lastTime(known) && known.text !== entry.text) {
      const isProgress = entry.meaning !== 'error' && figureIn(entry.text) !== figureIn(known.text);
      if (isProgress) Object.assign(known, { advancedAt: at, wording: readWording() });
      Object.assign(known, { text: copyOf(entry.text), isFinal: entry.isFinal });
    }
    addTime(known, at);
  }

  /**
   * Drops the oldest series of a full meaning. A current error is never dropped, because it would then
   * never be seen to repeat. The newest is returned instead, to stand for all the further wordings.
   */
  private makeRoom(alike: MessageSeries[], at: Time): MessageSeries | undefined {
    if (this.series.length >= MANY_SERIES) {
      const isKept = (one: MessageSeries): boolean =>
        alike.includes(one) || at - lastTime(one) < ERROR_LIFETIME;
      this.series = this.series.filter(isKept);
    }
    if (alike.length < SERIES_PER_MEANING) return undefined;
    const oldest = alike.reduce((a, b) => (lastTime(b) < lastTime(a) ? b : a));
    if (oldest.meaning === 'error' && at - lastTime(oldest) < ERROR_LIFETIME) return alike.at(-1);
    this.series.splice(this.series.indexOf(oldest), 1);
    return undefined;
  }
}

/** Routine lines are many, and matter less than errors do, so they are stored more coarsely. */
const SLOTS: Record<Activity['level'], { length: number; rows: number; variants: number }> = {
  error: { length: 5 * MINUTE, rows: 40, variants: 8 },
  warning: { length: 5 * MINUTE, rows: 20, variants: 4 },
  info: { length: 15 * MINUTE, rows: 30, variants: 2 },
};

const LONGEST_LINE = 4000;

/** Redacts first, as a cut could leave half a credential that no longer looks like one. */
function storedLine(raw: string): string {
  const line = redactText(raw);
  return copyOf(line.length > LONGEST_LINE ? `${line.slice(0, LONGEST_LINE)}…` : line);
}

interface Slot {
  endsAt: Time;
  rows: Map<string, Activity>;
  /** How many headlines each fingerprint has. */
  variants: Map<string, number>;
  /** How many rows each headline has, for lines that differ only in their details. */
  headlines: Map<string, number>;
}

interface Place {
  name: string;
  fingerprint: string;
  preface: string;
}

/** Details have room of their own, so that a field which keeps changing crowds out no headline. */
function takePlace({ rows, variants, headlines }: Slot, entry: LogEntry, details: string): Place {
  const { fingerprint, text, level } = entry;
  const bounds = SLOTS[level];
  const headline = `${fingerprint} ${hashText(text).toString(36)}`;
  const name = details ? `${headline} ${hashText(details).toString(36)}` : headline;
  const own = { name, fingerprint, preface: '' };
  if (rows.has(name)) return own;

  const similar = { fingerprint, preface: MERGED_LINES.similar };
  const alike = headlines.get(headline) ?? 0;
  if (alike > 0) {
    const isFull = alike >= bounds.variants || rows.size - headlines.size >= bounds.rows;
    if (isFull) return { ...similar, name: `${headline} more` };
  } else {
    const count = variants.get(fingerprint) ?? 0;
    if (count >= bounds.variants || headlines.size >= bounds.rows) {
      return count > 0
        ? { ...similar, name: `${fingerprint} more` }
        : { name: 'more', fingerprint: `more ${level}`, preface: MERGED_LINES.other };
    }
    variants.set(fingerprint, count + 1);
  }
  headlines.set(headline, alike + 1);
  return own;
}

/**
 * What one log has said about one subject, as rows for the store. The repeats of a line within a slot of
 * time are one row. Past a slot's bounds, lines are counted in a row that says so.
 */
export class ActivityLog {
  private readonly slots = new Map<string, Slot>();
  private readonly unsent = new Set<Activity>();

  add(entry: LogEntry, details: string): void {
    const { at, level, origin, needs, raw } = entry;
    const bounds = SLOTS[level];
    const number = Math.floor(at / bounds.length);
    const slotKey = `${origin} ${level} ${number}`;
    const slot = ensure(this.slots, slotKey, (): Slot => {
      const endsAt = (number + 1) * bounds.length;
      return { endsAt, rows: new Map(), variants: new Map(), headlines: new Map() };
    });
    const { name, fingerprint, preface } = takePlace(slot, entry, details);
    const row = ensure(slot.rows, name, (): Activity => {
      const [key, text] = [`${slotKey} ${name}`, preface + storedLine(raw)];
      return {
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
    });
    row.firstAt = Math.min(row.firstAt, at);
    row.lastAt = Math.max(row.lastAt, at);
    row.count++;
    this.unsent.add(row);
  }

  take(): Activity[] {
    const rows = [...this.unsent].map((row) => ({ ...row }));
    this.unsent.clear();
    // A log is read in order, so a slot that ended before its newest line will get no more.
    for (const { lastAt, origin } of rows) {
      for (const [key, { endsAt }] of this.slots) {
        const isOver = key.startsWith(`${origin} `)
          ? endsAt + MINUTE < lastAt
          : endsAt + ERROR_LIFETIME < lastAt;
        if (isOver) this.slots.delete(key);
      }
    }
    return rows;
  }
}
