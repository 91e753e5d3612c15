import type { Json, JsonObject } from '@/lib/model/json';
import { parseJsonObject } from './json-fields';

const QUOTED = '"([^"\\\\]*(?:\\\\.[^"\\\\]*)*)"';
/** klog's values on several lines, and its maps, which may hold spaces. */
const BLOCK = '<\\n([^]*?)(?:\\n >|$)';
const BRACES = '\\{(?:[^{}]|\\{[^{}]{0,2000}\\}){0,2000}\\}(?= |$)';
const KEY = '(?:"([^"]{1,80})"|([\\w./-]{1,80}))';
const PAIR = new RegExp(`\\s*${KEY}=(?:${QUOTED}|${BLOCK}|(${BRACES}|\\S*))`, 'y');
const STRAY_WORD = /\s*\S+/y;
const LEADING_QUOTED = new RegExp(`^${QUOTED}`);
/** A pair after a comma is part of the sentence. */
const PAIR_START = /(?<!,)\s[\w./-]{1,80}=/;

function unescaped(text: string): string {
  return text.replace(/\\([\\"nt])/g, (_, letter: string) => {
    if (letter === 'n') return '\n';
    return letter === 't' ? '\t' : letter;
  });
}

function valueOf({ 3: quoted, 4: block, 5: bare = '' }: RegExpExecArray): Json {
  if (quoted !== undefined) return unescaped(quoted);
  if (block !== undefined) return block.trim();
  return (bare.startsWith('{"') ? parseJsonObject(bare) : undefined) ?? bare;
}

/** Reads `key=value` pairs, as logfmt, logrus, slog and klog write them. The first of a key wins. */
export function parsePairs(text: string, from = 0): JsonObject {
  const fields: JsonObject = {};
  let index = from;
  while (index < text.length) {
    PAIR.lastIndex = STRAY_WORD.lastIndex = index;
    const pair = PAIR.exec(text);
    if (pair) fields[pair[1] ?? pair[2] ?? ''] ??= valueOf(pair);
    else if (!STRAY_WORD.test(text)) break;
    index = pair ? PAIR.lastIndex : STRAY_WORD.lastIndex;
  }
  return fields;
}

export interface MessageWithFields {
  message: string;
  fields: JsonObject;
}

/** Reads `"message" key=value …`. */
export function parseQuotedMessage(text: string): MessageWithFields | undefined {
  const quoted = LEADING_QUOTED.exec(text);
  if (!quoted) return undefined;
  const { 0: whole, 1: message = '' } = quoted;
  PAIR.lastIndex = whole.length;
  if (whole.length < text.length && !PAIR.test(text)) return undefined;
  return { message: unescaped(message), fields: parsePairs(text, whole.length) };
}

/** Reads `message key=value …`. A sentence with a pair in its middle stays whole. */
export function parseTrailingPairs(text: string): MessageWithFields {
  const start = text.search(PAIR_START);
  if (start < 0) return { message: text, fields: {} };
  let end = (PAIR.lastIndex = start);
  while (PAIR.test(text)) end = PAIR.lastIndex;
  const message = end === text.length ? text.slice(0, start).trimEnd() : text;
  return { message, fields: parsePairs(text, start) };
}
