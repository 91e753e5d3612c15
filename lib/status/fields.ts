import { childPath } from '@/lib/model/field-path';
import { asText, isFalse, isTrue } from '@/lib/model/json';
import type { Json, JsonObject } from '@/lib/model/json';
import { parseTime } from '@/lib/model/time';
import type { Time } from '@/lib/model/time';
import { memoised, splitWords, wordSet } from '@/lib/model/words';
import { errorOf } from './error-fields';
import { meaningOf } from './meaning';
import { STATE_OF_MEANING } from './signal';
import type { Signal } from './signal';
import type { Meaning } from './vocabulary';

export interface StateField extends Signal {
  key: string;
  value: string;
  /** It speaks of the whole resource (`phase`), not of one side of it (`backupStatus`). */
  primary: boolean;
}

/** What a block of status says outside its conditions. */
export interface Fields {
  states: StateField[];
  /** Booleans such as `ready`. */
  flags: Signal[];
  errors: Signal[];
}

const STATE_NOUNS = wordSet(
  'phase state status health healthiness robustness compliant progress result verdict',
);
const WHOLE = wordSet('current overall lifecycle printable display provisioning sync app resource');
const NOT_CURRENT = wordSet('previous prev desired target requested expected old prior');
const FLAGS = wordSet(
  'ready readytouse healthy available succeeded success synced provisioned reconciled valid',
);
/** Flags whose being false is a verdict, and not a step still to come. */
const VERDICTS = wordSet('healthy valid');
const FAILURE_FLAGS = wordSet('failed degraded stalled unhealthy invalid haserror haserrors');
const REMARKS = wordSet('message msg statusmessage description reason');
/** Counts of members that are failing now, as opposed to tallies of past attempts. */
const FAILING_MEMBERS =
  /^(failed|unhealthy|degraded)(replicas|members|nodes|instances|partitions|shards|clusters)$/;
/** Keys whose value is a setting or a name, whatever it sounds like. */
const SETTINGS = wordSet('policy mode action level severity type name kind strategy color');
const NOT_NOW = wordSet('last latest first on ignore ignored max total num');
const ERROR_ENDING = /(errors?|errormessages?|errormsg|failuremessage|failurereason|^problems)$/;

/** After `last`, these speak of how things stand, and not of one run in the past. */
export const LATEST_PASS = /operation|reconcil|sync|observed|known|apply/i;

const roleOfKey = memoised((key) => {
  const words = splitWords(key);
  const joined = words.join('');
  if (FLAGS.has(joined)) return 'flag';
  if (FAILURE_FLAGS.has(joined)) return 'failure flag';
  if (FAILING_MEMBERS.test(joined)) return 'failure count';
  if (REMARKS.has(joined)) return 'remark';
  const [first = ''] = words;
  if (NOT_CURRENT.has(first)) return undefined;
  if (joined === 'errorreason' || (ERROR_ENDING.test(joined) && !NOT_NOW.has(first)))
    return 'error';
  const noun = words.at(-1) ?? '';
  if (!STATE_NOUNS.has(noun)) return NOT_NOW.has(first) || SETTINGS.has(noun) ? undefined : 'other';
  if (first === 'last' && !LATEST_PASS.test(joined)) return undefined;
  return words.length === 1 || (words.length === 2 && WHOLE.has(first)) ? 'primary' : 'secondary';
});

const TRANSITION_TIMES = ['lastTransitionTime', 'phaseTransitionTime', 'lastPhaseTransitionTime'];
const START_TIMES = ['startTime', 'startTimestamp', 'startedAt'];
const END_TIMES = [
  ...['completionTime', 'completionTimestamp', 'completedAt', 'completed', 'finishedAt'],
  ...['finishTime', 'endTime', 'endTimestamp', 'endedAt', 'terminationTime', 'stoppedAt'],
];

function firstTime(block: JsonObject, keys: string[]): Time | undefined {
  for (const key of keys) {
    const time = parseTime(block[key]);
    if (time) return time;
  }
  return undefined;
}

export const startOf = (block: JsonObject): Time | undefined => firstTime(block, START_TIMES);
export const endOf = (block: JsonObject): Time | undefined => firstTime(block, END_TIMES);

function sinceOf(block: JsonObject, meaning: Meaning | undefined): Time | undefined {
  return firstTime(block, TRANSITION_TIMES) ?? (meaning === 'busy' ? startOf(block) : endOf(block));
}

const NAMES_WORK =
  /^[A-Za-z][a-z]+ing(?![a-z])|^([Bb]ootstrap|[Ss]etup|[Ii]nstall|[Uu]p(grade|date)|[Rr]estart|[Ss]cale(In|Out|Up|Down))$/;

function toStateField(block: JsonObject, path: string, key: string, value: string): StateField {
  const primary = roleOfKey(key) === 'primary';
  // A phase that we do not know, but that is named as something going on.
  const worded = meaningOf(value) ?? (NAMES_WORK.test(value) ? 'busy' : undefined);
  // As the phase of the whole, this is the result of a check and not a step on the way.
  const meaning = primary && /^unavailable$/i.test(value) ? 'lacking' : worded;
  const claim = {
    field: childPath(path, key),
    text: `${key}: ${value}`,
    reason: asText(block.reason ?? block.phaseReason),
    message: asText(block.message),
    since: sinceOf(block, meaning),
  };
  const state = meaning ? STATE_OF_MEANING[meaning] : 'unknown';
  // Reduced health is a level, not a step towards something.
  const openEnded = key === 'health' && meaning === 'unready';
  return { key, value, primary, state, meaning, claim, openEnded };
}

function toFlag(path: string, key: string, value: Json): Signal | undefined {
  const isSet = isTrue(value);
  if (!isSet && !isFalse(value)) return undefined;
  const claim = { field: childPath(path, key), text: `${key}: ${isSet}` };
  if (!isSet && VERDICTS.has(key)) return { state: 'failed', meaning: 'lacking', claim };
  return { state: isSet ? 'ready' : 'progressing', claim };
}

export function readFields(block: JsonObject, path: string): Fields {
  const fields: Fields = { states: [], flags: [], errors: [] };
  for (const key in block) {
    const role = roleOfKey(key);
    const value = block[key];
    if (!role || value === undefined) continue;
    if (role !== 'primary' && role !== 'secondary') {
      const signal = role === 'flag' ? toFlag(path, key, value) : errorOf(role, path, key, value);
      if (signal) (role === 'flag' ? fields.flags : fields.errors).push(signal);
    } else if (typeof value === 'string' && value !== '') {
      fields.states.push(toStateField(block, path, key, value));
    }
  }
  return fields;
}
