import { InvalidArgumentError } from 'commander';
import { parseDuration, parseTime } from '@/lib/model/time';
import type { Time } from '@/lib/model/time';
import { parseBytes } from '@/lib/text/bytes';
import type { LocalLog } from '@/server/config/flags';

const HIGHEST_PORT = 65_535;
const HAS_TIME_ZONE = /(Z|[+-]\d\d:?\d\d)$/i;
/** The sub-path is written into scripts, so it may hold nothing that needs quoting. */
const PLAIN_PATH = /^(\/[\w.~-]+)*\/?$/;

function expected(what: string): never {
  throw new InvalidArgumentError(`Expected ${what}.`);
}

export function portValue(text: string): number {
  const isPort = /^\d+$/.test(text) && Number(text) <= HIGHEST_PORT;
  return isPort ? Number(text) : expected(`a port from 0 to ${HIGHEST_PORT}`);
}

/** A time with no zone is UTC, as the cluster's times are. */
export function timeValue(text: string): Time {
  if (text === 'now') return Date.now();
  const isZoned = HAS_TIME_ZONE.test(text) || !text.includes(':');
  return (
    parseTime(isZoned ? text : `${text}Z`) ??
    expected('a time such as 2025-03-04T10:12:00Z, or now')
  );
}

export function durationValue(text: string): number {
  return parseDuration(text) || expected('a duration such as 90s, 12h or 14d');
}

export function sizeValue(text: string): number {
  return parseBytes(text) || expected('a size such as 500MB or 1GiB');
}

export function localLogValue(text: string): LocalLog {
  const [, group, file] = /^([^=]+)=(.+)$/.exec(text) ?? [];
  return group && file ? { group, file } : expected('GROUP=FILE, such as example.com=operator.log');
}

/** Returns the URL with no slash at its end. */
export function publicUrlValue(text: string): string {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (!url || !/^https?:$/.test(url.protocol) || url.search || url.hash || url.username) {
    expected('a URL such as https://ops.example.com/crosscheck');
  }
  if (!PLAIN_PATH.test(url.pathname)) expected('a path of letters, digits and . _ ~ - only');
  return url.origin + url.pathname.replace(/\/$/, '');
}

export function oneOf(choices: readonly string[]): (text: string) => string {
  return (text) => (choices.includes(text) ? text : expected(`one of ${choices.join(', ')}`));
}

/** Takes several choices, with commas between them. */
export function someOf(choices: readonly string[]): (text: string) => string[] {
  return (text) => {
    const words = text.split(',').map((word) => word.trim());
    return words.every((word) => choices.includes(word))
      ? words
      : expected(`any of ${choices.join(', ')}`);
  };
}
