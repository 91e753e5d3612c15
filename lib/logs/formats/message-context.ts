import type { JsonObject } from '@/lib/model/json';
import { parseJsonFields } from './json-fields';
import { parsePairs, parseTrailingPairs } from './pairs';
import type { MessageWithFields } from './pairs';

/** `[namespace/name] message`, from a Java MDC or from kopf. */
const BRACKETED_KEY = /^\[([a-z0-9-]+\/[a-z0-9.-]+)\]:? */;
/** `Reconciliation #12(timer) Kind(namespace/name): message` */
const KIND_AND_KEY = /^(?:Reconciliation #\d+\([^)]*\) )?([A-Z]\w+)\(([a-z0-9-]+\/[a-z0-9.-]+)\): /;
/** `span{key=value}:span: module::path: message`, from Rust's tracing. */
const SPAN = /([\w ]{1,60})\{([^{}]{0,1000})\}:/y;
const SPAN_NAMES_AND_TARGET = /(?:\w+:)* ?(?:\w+(?:::\w+)*: )?/y;

function withoutSpans(text: string): MessageWithFields | undefined {
  let fields: JsonObject | undefined;
  let end = (SPAN.lastIndex = 0);
  for (let span = SPAN.exec(text); span && end < 4000; span = SPAN.exec(text)) {
    fields = { ...parsePairs(span[2] ?? ''), ...fields };
    end = SPAN.lastIndex;
  }
  if (!fields) return undefined;
  SPAN_NAMES_AND_TARGET.lastIndex = end;
  SPAN_NAMES_AND_TARGET.test(text);
  return { message: text.slice(SPAN_NAMES_AND_TARGET.lastIndex), fields };
}

function withoutPrefix(text: string): MessageWithFields | undefined {
  const bracketed = BRACKETED_KEY.exec(text);
  if (bracketed) {
    return { message: text.slice(bracketed[0].length), fields: { object: bracketed[1] } };
  }
  const named = KIND_AND_KEY.exec(text);
  if (!named) return withoutSpans(text);
  const fields = { controllerKind: named[1], object: named[2] };
  return { message: text.slice(named[0].length), fields };
}

/** Pasting turns zap's tabs into spaces, and leaves its fields at the end of the message. */
function withoutSuffix(text: string): MessageWithFields {
  const start = text.endsWith('}') ? text.indexOf(' {"') : -1;
  const fields = start < 0 ? undefined : parseJsonFields(text.slice(start + 1));
  return fields ? { message: text.slice(0, start).trimEnd(), fields } : parseTrailingPairs(text);
}

/** Turns the context that a text format writes around its message into fields. */
export function splitContext(text: string): MessageWithFields {
  const prefixed = withoutPrefix(text);
  if (!prefixed) return withoutSuffix(text);
  const { message, fields } = withoutSuffix(prefixed.message);
  return { message, fields: { ...fields, ...prefixed.fields } };
}
