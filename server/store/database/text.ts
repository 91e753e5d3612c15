/// <reference lib="es2024.string" />
import { hash } from 'node:crypto';

/** PostgreSQL refuses an index entry of over 2,700 bytes. No valid Kubernetes name is this long. */
const LONGEST_KEY = 260;

/** PostgreSQL refuses NUL, and UTF-8 has no lone surrogates. JSON escapes both, so it is kept whole. */
export function storable(text: string): string {
  return (text.includes('\0') ? text.replaceAll('\0', '\uFFFD') : text).toWellFormed();
}

/** SQLite would store a huge number as an integer, which the driver then refuses to read. */
export function storableValue(value: unknown): unknown {
  if (typeof value === 'string') return storable(value);
  const isHuge = typeof value === 'number' && Math.abs(value) > Number.MAX_SAFE_INTEGER;
  return isHuge ? Math.sign(value) * Number.MAX_SAFE_INTEGER : value;
}

export function digest(text: string): string {
  return hash('sha256', text, 'base64url').slice(0, 16);
}

/** Text as an indexed column holds it. */
export function keyable(text: string): string {
  if (text.length <= LONGEST_KEY) return storable(text);
  return storable(`${text.slice(0, LONGEST_KEY - 17)}…${digest(text)}`);
}

/** For JSON that the store wrote itself, so its shape is known. */
export function fromJson<T>(text: string): T {
  return JSON.parse(text) as T;
}
