import { asObject, asText, isObject, objectsIn } from '@/lib/model/json';
import type { Json, JsonObject } from '@/lib/model/json';
import type { LogLevel, LogRecord } from '../record';
import { parseJsonFields } from './json-fields';
import { severityOf } from './levels';
import { parsePairs } from './pairs';
import { timeOf } from './times';

const NO_ERROR = new Set(['<nil>', 'nil', 'null', 'None', 'none', 'false', 'true', '0']);
const STARTS_WITH_PAIR = /^[\w.]{1,20}=/;

export function errorIn(fields: JsonObject): string | undefined {
  const error = fields.error ?? fields.err ?? fields.Error ?? fields.exception ?? fields.thrown;
  if (error === undefined) return asText(fields['error.message']);
  const text = isObject(error) ? asText(error.message ?? error.msg) : asText(error);
  return text === undefined || NO_ERROR.has(text) ? undefined : text;
}

/** Rust's tracing and Java's layouts keep the context in objects of their own. */
function flattened(fields: JsonObject): JsonObject {
  const context = asObject(fields.fields ?? fields.mdc ?? fields.contextMap);
  if (!context) return fields;
  const flat = { ...asObject(fields.span), ...context, ...fields };
  return objectsIn(fields.spans).reduce((all, span) => ({ ...span, ...all }), flat);
}

function severityIn(fields: JsonObject): Json | undefined {
  return (
    fields.level ??
    fields.severity ??
    fields.lvl ??
    fields.levelname ??
    fields['log.level'] ??
    fields.LogLevel
  );
}

/** A sidecar or an instance manager may wrap another program's record in an info line. */
function unwrapped(record: LogRecord): LogRecord {
  const { fields, message } = record;
  const inner = message.startsWith('{') ? parseJsonFields(message) : asObject(fields.record);
  // What is fatal to a database's session does not end the program that wraps its log.
  const level = inner && severityOf(inner.error_severity ?? severityIn(inner))?.level;
  if (!inner || !level) return record;
  const innerMessage = asText(inner.message ?? inner.msg) ?? message;
  const error = errorIn(inner) ?? record.error;
  return { ...record, level, message: innerMessage, error, fields: { ...inner, ...fields } };
}

/** klog's JSON has no level. An info line has a verbosity, and an error has none. */
function impliedLevel(fields: JsonObject): LogLevel {
  if (fields.v !== undefined || severityIn(fields) !== undefined) return 'info';
  const isKlog = typeof fields.ts === 'number' && fields.msg !== undefined;
  return isKlog || errorIn(fields) !== undefined ? 'error' : 'info';
}

function fromFields(written: JsonObject, raw: string): LogRecord {
  const fields = flattened(written);
  const severity = severityOf(severityIn(fields));
  return unwrapped({
    at: timeOf(
      fields.ts ?? fields.time ?? fields.timestamp ?? fields['@timestamp'] ?? fields.Timestamp,
    ),
    level: severity?.level ?? impliedLevel(fields),
    isFatal: severity?.isFatal,
    logger: asText(
      fields.logger ??
        fields['log.logger'] ??
        fields.logger_name ??
        fields.loggerName ??
        fields.component,
    ),
    message:
      asText(fields.msg ?? fields.message ?? fields.Message ?? fields.event)?.trimEnd() ?? '',
    error: errorIn(fields),
    fields,
    raw,
  });
}

export function parseJsonLine(text: string): LogRecord | undefined {
  const fields = parseJsonFields(text);
  return fields && fromFields(fields, text);
}

export function parseLogfmtLine(text: string): LogRecord | undefined {
  if (!STARTS_WITH_PAIR.test(text)) return undefined;
  const fields = parsePairs(text);
  const isRecord = (fields.msg ?? fields.message ?? severityIn(fields)) !== undefined;
  return isRecord ? fromFields(fields, text) : undefined;
}
