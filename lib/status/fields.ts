import { childPath } from '@/lib/model/field-path';
import { asObject, asText, isFalse, isObject, isTrue } from '@/lib/model/json';
import type { Json, JsonObject } from '@/lib/model/json';
import { parseTime } from '@/lib/model/time';
import type { Time } from '@/lib/model/time';
import { memoised, splitWords, wordSet } from '@/lib/model/words';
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

const STATE_NOUNS = wordSet('phase state status health compliant progress result');
const WHOLE = wordSet('current overall lifecycle printable display provisioning sync app resource');
const NOT_CURRENT = wordSet('previous prev desired target requested expected old prior');
const FLAGS = wordSet(
  'ready readytouse healthy available succeeded success synced provisioned reconciled',
);
const ERRORS = wordSet(`
  error errors errormessage errormsg errorreason failuremessage failurereason validationerrors
  reconcileerror syncerror`);

const roleOfKey = memoised((key) => {
  const words = splitWords(key);
  const joined = words.join('');
  if (FLAGS.has(joined)) return 'flag';
  if (ERRORS.has(joined)) return 'error';
  const [first = ''] = words;
  if (!STATE_NOUNS.has(words.at(-1) ?? '') || NOT_CURRENT.has(first)) return undefined;
  if (first === 'last' && !/operation|reconcil|sync/.test(joined)) return undefined;
  return words.length === 1 || (words.length === 2 && WHOLE.has(first)) ? 'primary' : 'secondary';
});

const TRANSITION_TIMES = ['lastTransitionTime', 'phaseTransitionTime', 'lastPhaseTransitionTime'];
const START_TIMES = ['startTime', 'startTimestamp', 'startedAt'];
const END_TIMES = ['completionTime', 'completionTimestamp', 'completedAt', 'finishedAt', 'endTime'];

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

function toStateField(block: JsonObject, path: string, key: string, value: string): StateField {
  const primary = roleOfKey(key) === 'primary';
  // A phase that we do not know, but that is named as something going on.
  const meaning =
    meaningOf(value) ?? (/^[A-Za-z][a-z]+ing(?![a-z])/.test(value) ? 'busy' : undefined);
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
  return { state: isSet ? 'ready' : 'progressing', claim };
}

const NO_ERROR = /^(\d+|false|none|null|nil|<nil>|<none>|ok|n\/a|-|\[\]|\{\}|no errors?)$/i;

function toError(path: string, key: string, value: Json): Signal | undefined {
  const first = Array.isArray(value) ? value[0] : value;
  const message = asText(isObject(first) ? (first.message ?? first.error) : first);
  if (!message || NO_ERROR.test(message)) return undefined;
  const since = parseTime(asObject(first)?.time ?? asObject(first)?.timestamp);
  const claim = { field: childPath(path, key), text: `${key} is set`, message, since };
  return { state: 'failed', meaning: 'failed', claim };
}

export function readFields(block: JsonObject, path: string): Fields {
  const fields: Fields = { states: [], flags: [], errors: [] };
  for (const key in block) {
    const role = roleOfKey(key);
    const value = block[key];
    if (!role || value === undefined) continue;
    if (role === 'flag' || role === 'error') {
      const signal = (role === 'flag' ? toFlag : toError)(path, key, value);
      if (signal) (role === 'flag' ? fields.flags : fields.errors).push(signal);
    } else if (typeof value === 'string' && value !== '') {
      fields.states.push(toStateField(block, path, key, value));
    }
  }
  return fields;
}
