import { childPath } from '@/lib/model/field-path';
import { asObject, asText, isObject, isTrue } from '@/lib/model/json';
import type { Json } from '@/lib/model/json';
import { parseTime } from '@/lib/model/time';
import { isBluntFailure, opensWithFailure, saysBroken } from './meaning';
import type { Signal } from './signal';

/** The sorts of field, other than states and flags, that can tell of a failure. */
type ErrorRole = 'error' | 'failure flag' | 'failure count' | 'remark' | 'other';

const NO_ERROR = /^(\d+|false|none|null|nil|<nil>|<none>|ok|n\/a|-|\[\]|\{\}|no errors?)$/i;

function toError(path: string, key: string, value: Json): Signal | undefined {
  const first = Array.isArray(value) ? value[0] : value;
  const message = asText(isObject(first) ? (first.message ?? first.error) : first);
  if (!message || NO_ERROR.test(message)) return undefined;
  const since = parseTime(asObject(first)?.time ?? asObject(first)?.timestamp);
  const claim = { field: childPath(path, key), text: `${key} is set`, message, since };
  return { state: 'failed', meaning: 'failed', claim };
}

function failedAs(path: string, key: string, value: string): Signal {
  const claim = { field: childPath(path, key), text: `${key}: ${value}` };
  return { state: 'failed', meaning: 'failed', claim };
}

export function errorOf(
  role: ErrorRole,
  path: string,
  key: string,
  value: Json,
): Signal | undefined {
  if (role === 'failure flag') return isTrue(value) ? toError(path, key, 'true') : undefined;
  if (role === 'error') return toError(path, key, value);
  if (typeof value === 'object') return undefined;
  const text = String(value);
  if (role === 'failure count') return Number(value) > 0 ? failedAs(path, key, text) : undefined;
  if (role === 'other') return saysBroken(text) ? failedAs(path, key, text) : undefined;
  const isError = opensWithFailure(text) || (!text.includes(' ') && isBluntFailure(text));
  return isError ? toError(path, key, value) : undefined;
}
