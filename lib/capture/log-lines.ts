import type { LogLine } from '@/lib/model/observation';
import { parseTime } from '@/lib/model/time';
import { LIMITS } from './limits';

/** The container that a line is from, as far as its surroundings tell. */
export interface LogSource {
  namespace?: string;
  pod: string;
  container?: string;
}

const LOG_OPENINGS = [
  /\[pod\//,
  /\[?\d{4}[-/]\d\d[-/]\d\d[T ]\d\d:\d\d/,
  /\[?\d\d:\d\d:\d\d/,
  /\d\.\d+e\+09\s/,
  /[IWEF]\d{4} \d\d:/,
  /[A-Z][a-z]{2} [ \d]\d,? (?:\d{4} )?\d\d?:\d\d/,
  /(?:time|ts|t|level|lvl|timestamp)=/,
  /\[?(?:TRACE|DEBUG|DEBU|INFO|WARN|WARNING|ERROR|ERRO|FATAL|CRITICAL)\b/,
  /(?:TASK|PLAY) \[/,
  /\{.{0,2000}?"(?:msg|message|level|severity|ts|time|timestamp|@t\w*)" ?:/,
];
const LOG_OPENING = new RegExp(`^(?:${LOG_OPENINGS.map(({ source }) => source).join('|')})`);

export function looksLikeLog(line: string): boolean {
  return LOG_OPENING.test(line);
}

const POD_PREFIX = /^\[pod\/([^/\]]+)\/([^/\]]+)\] /;
const LEADING_TIME = /^(\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(\.\d+)?(?:Z|[+-]\d\d:\d\d))(?: |$)/;
const CRI_TAG = /^std(?:out|err) ([FP])(?: |$)/;
/** The kubelet writes nanoseconds, and older ones dropped the zeros at the end. */
const KUBELET_FRACTION = '.1234567'.length;

/** Takes off what kubectl, the kubelet and the container runtime put before the lines of one file. */
export class LogUnwrapper {
  private timed = false;
  private partial = '';

  /** Undefined for a part of a line whose rest is still to come. */
  unwrap(raw: string): { line: LogLine; source?: LogSource } | undefined {
    const prefix = raw.startsWith('[pod/') ? POD_PREFIX.exec(raw) : null;
    const line = this.withoutTime(prefix ? raw.slice(prefix[0].length) : raw);
    if (!line) return undefined;
    return prefix ? { line, source: { pod: prefix[1] ?? '', container: prefix[2] } } : { line };
  }

  private withoutTime(raw: string): LogLine | undefined {
    const time = LEADING_TIME.exec(raw);
    if (!time) return { text: raw };
    const rest = raw.slice(time[0].length);
    const cri = CRI_TAG.exec(rest);
    if (cri) return this.joinParts(time[1], rest.slice(cri[0].length), cri[1] === 'P');

    // A controller's own time stays, because it is how the log's format is recognised.
    this.timed ||= (time[2]?.length ?? 0) >= KUBELET_FRACTION || hasOwnTime(rest);
    return this.timed ? { at: parseTime(time[1]), text: rest } : { text: raw };
  }

  private joinParts(time: string | undefined, part: string, more: boolean): LogLine | undefined {
    const text = this.partial.length < LIMITS.line ? this.partial + part : this.partial;
    this.partial = more ? text : '';
    return more ? undefined : { at: parseTime(time), text };
  }
}

function hasOwnTime(text: string): boolean {
  return looksLikeLog(text) && !/^\[?[A-Z]{4}/.test(text);
}
