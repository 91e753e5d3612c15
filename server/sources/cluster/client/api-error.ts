import { asNumber, asObject, asText } from '@/lib/model/json';
import type { JsonObject } from '@/lib/model/json';
import { formatDuration, SECOND } from '@/lib/model/time';

/** A refusal: an answer that is no success, or a watch's ERROR event. */
export class ApiError extends Error {
  /** The object that it is about. A 404 without one is about the route, not about an object. */
  readonly objectName?: string;
  readonly retryAfter: number;

  constructor(
    readonly status: number,
    body: JsonObject | undefined,
    retryAfterHeader?: string,
  ) {
    super(asText(body?.message)?.slice(0, 500) ?? `the API server answered ${status}`);
    const details = asObject(body?.details);
    this.objectName = asText(details?.name);
    this.retryAfter = SECOND * (asNumber(retryAfterHeader ?? details?.retryAfterSeconds) ?? 0);
  }
}

export class SilenceError extends Error {
  constructor(readonly length: number) {
    super(`no answer for ${formatDuration(length)}`);
  }
}

export function hasStatus(error: unknown, ...statuses: number[]): error is ApiError {
  return error instanceof ApiError && statuses.includes(error.status);
}

/** A healthy server answers 429 to the first watch of a kind, while it fills its cache. */
export function isCacheFilling(error: unknown): boolean {
  return hasStatus(error, 429) && error.message.includes('initializing');
}
