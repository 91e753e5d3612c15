import type { Time } from './time';

export function latest(times: Iterable<Time | undefined>): Time | undefined {
  let result: Time | undefined;
  for (const time of times) {
    if (time !== undefined && (result === undefined || time > result)) result = time;
  }
  return result;
}

export function earliest(times: Iterable<Time | undefined>): Time | undefined {
  let result: Time | undefined;
  for (const time of times) {
    if (time !== undefined && (result === undefined || time < result)) result = time;
  }
  return result;
}
