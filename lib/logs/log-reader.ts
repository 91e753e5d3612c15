import stripAnsi from 'strip-ansi';
import type { LogLine } from '@/lib/model/observation';
import { SECOND } from '@/lib/model/time';
import type { Time } from '@/lib/model/time';
import { parseKlogLine } from './formats/klog';
import { splitContext } from './formats/message-context';
import { errorIn } from './formats/structured';
import { parseLine } from './parse-line';
import type { ParsedLine } from './parse-line';
import type { LogRecord } from './record';

const MAX_LINE_LENGTH = 256 * 1024;
const MAX_CONTINUATION_LINES = 20;
const MAX_CONTINUATION_LENGTH = 2000;

const STACK_LINE =
  /^(?:\s|[}\]]|Caused by: |Traceback \(|During handling of|The above exception|goroutine \d|created by |[\w./-]{1,200}\.[\w(*).[\]-]{1,200}(?:\(.*\))?$)/;
const EXCEPTION = /^[\w.$]*(?:Exception|Error)(?::|$)/;
const ANSIBLE_FAILURE = 'fatal: [';

function plainLine(text: string): ParsedLine {
  const { message, fields } = splitContext(text);
  const level = STACK_LINE.test(text) ? 'debug' : 'info';
  return { record: { level, message, error: errorIn(fields), fields, raw: text }, runsOn: false };
}

/** Turns the lines of one container into records. A record is held until the next one begins. */
export class LogReader {
  private held: ParsedLine | undefined;
  private continuations = 0;
  private lastTime: Time | undefined;

  constructor(private readonly now: () => Time) {}

  /** Returns the record before this line, if this line begins another. */
  push(line: LogLine): LogRecord | undefined {
    const text = stripAnsi(line.text.slice(0, MAX_LINE_LENGTH)).trimEnd();
    if (text === '') return undefined;
    const parsed = text.startsWith(ANSIBLE_FAILURE) ? undefined : parseLine(text, this.now);
    if (!parsed && this.held && this.continues(this.held, text, line.at)) {
      this.append(this.held.record, text);
      return undefined;
    }
    const finished = this.flush();
    this.held = parsed ?? plainLine(text);
    this.lastTime = line.at ?? this.held.record.at ?? this.lastTime;
    this.held.record.at = this.lastTime;
    return finished;
  }

  flush(): LogRecord | undefined {
    const record = this.held?.record;
    // klog writes a value with line breaks as a block, and the remaining keys after it.
    const hasBlock = this.continuations > 0 && record?.raw.includes('=<\n');
    this.held = undefined;
    this.continuations = 0;
    const whole = record && hasBlock ? parseKlogLine(record.raw, this.now) : undefined;
    return whole ? { ...whole, at: record?.at } : record;
  }

  private continues({ record, runsOn }: ParsedLine, text: string, at?: Time): boolean {
    if (STACK_LINE.test(text) || EXCEPTION.test(text)) return true;
    return runsOn && (at === undefined || at - (record.at ?? at) < SECOND);
  }

  private append(record: LogRecord, text: string): void {
    const line = text.slice(0, MAX_CONTINUATION_LENGTH);
    // Java names the exception before the frames, and Python after them.
    if (record.level !== 'debug' && EXCEPTION.test(line)) record.error ??= line;
    this.continuations++;
    if (this.continuations <= MAX_CONTINUATION_LINES) record.raw += `\n${line}`;
  }
}
