import type { JsonObject } from '@/lib/model/json';
import { memoised, splitWords, wordSet } from '@/lib/model/words';
import { endOf, startOf } from './fields';
import type { Signal } from './signal';

/** Nouns for work that ends. The first sort is as long as whatever a user gave it to do. */
const OPEN_ENDED_RUNS = wordSet('job run workflow experiment task test pod');
const OPERATIONS = wordSet('backup restore snapshot migration build upload download operation');
const RECURRING = wordSet('cron scheduled schedule scaled recurring periodic');

const sortOfRun = memoised((kind) => {
  const words = splitWords(kind);
  const noun = words.at(-1) ?? '';
  if (words.some((word) => RECURRING.has(word))) return undefined;
  if (OPERATIONS.has(noun)) return 'operation';
  return OPEN_ENDED_RUNS.has(noun) ? 'open-ended' : undefined;
});

const UNDER_WAY = /^(phase: |state: |status: )(running|started|accepted|active)$|^Running=True$/i;
const ENDED = /succe|complete|finished|done|fail|error|abort|cancel|readyToUse: true/i;

/** For a service, running is the goal. For a backup or a job, it is the way there. */
export function asRun(kind: string, status: JsonObject, signal: Signal): Signal {
  const sort = sortOfRun(kind);
  if (!sort || kind === 'Pod') return signal;
  const openEnded = sort === 'open-ended';
  if (signal.state !== 'ready' || !UNDER_WAY.test(signal.claim.text)) {
    const isRunning = openEnded && signal.claim.reason === 'Running';
    return isRunning ? { ...signal, openEnded } : signal;
  }
  const claim = { ...signal.claim, since: signal.claim.since ?? startOf(status) };
  return { state: 'progressing', claim, openEnded };
}

export function isFinished(kind: string, status: JsonObject, { state, claim }: Signal): boolean {
  if (state !== 'ready' && state !== 'failed') return false;
  const isRun = sortOfRun(kind) !== undefined || endOf(status) !== undefined;
  return isRun && ENDED.test(claim.text);
}
