/** What a status says outside its conditions: phases, booleans such as `ready`, and errors. */
import { childPath } from '@/lib/model/field-path';
import { asNumber, asObject, asText, isFalse, isObject, isTrue } from '@/lib/model/json';
import type { Json, JsonObject } from '@/lib/model/json';
import type { KubeObject } from '@/lib/model/kube';
import { parseTime } from '@/lib/model/time';
import type { Time } from '@/lib/model/time';
import { memoised, splitWords, wordSet } from '@/lib/model/words';
import type { Contradiction } from './reading';
import { byConvention, byWords, STATE_OF_MEANING } from './signal';
import type { Signal } from './signal';
import { isErrorText, isWell, meaningOf, meaningOfStage } from './words';

export interface StateField extends Signal {
  key: string;
  value: string;
}

export interface Fields {
  states: StateField[];
  flags: Signal[];
  errors: Signal[];
}

type KeyRole = 'state' | 'flag' | 'error' | 'failures' | 'remark' | 'other';

const STATE_NOUNS = wordSet(
  'phase state status stage health progress result outcome conclusion verdict',
);
const OF_THE_WHOLE = wordSet(
  'current overall health operational lifecycle display provisioning sync app application resource',
);
const FLAG_WORDS = wordSet('ready healthy valid connected reachable');
const WHOLE_FLAGS = wordSet(
  'ready readytouse healthy ok available succeeded success synced provisioned reconciled valid compliant',
);
const FAILURE_WORDS = wordSet('failed failing degraded stalled unhealthy invalid errored');
/** Operators that back off count their failures since the last success. */
const FAILURE_COUNT = /^(error|failure|problems)count$|^consecutive/;
/** Counts of these only ever go up, so they say nothing about the present. */
const TALLIES = wordSet('attempts retries times runs jobs backups requests probes checks at time');
const REMARKS = wordSet('message msg description reason details');
/** The value of such a key is a setting or a name, whatever it sounds like. */
const SETTINGS = wordSet('policy mode action level severity type name kind strategy color');
const NOT_NOW = wordSet(`
  previous prev old prior first desired target requested expected on ignore ignored max total`);
const ERROR_KEY =
  /(errors?|problems|^(issues|err|exception|failure)|(err|error|failure)(messages?|msg|reason|details?|code|string|summary|text|type))$/;
/** The error fields that Kubernetes' own projects use. */
const CONVENTIONAL_ERROR_KEY = /^(error|errors|(error|failure)(Message|Reason))$/;
/** After `last`, these speak of how things stand, and not of one run in the past. */
export const LATEST_PASS =
  /operation|reconcil|sync|update|deploy|observed|known|apply|^lastErrors?$/i;

const roleOfKey = memoised((key): { role: KeyRole; isWhole: boolean } | undefined => {
  const words = splitWords(key).filter((word) => word !== 'is' && word !== 'has');
  const joined = words.join('');
  const [first = ''] = words;
  const last = words.at(-1) ?? '';
  const minor = (role: KeyRole): ReturnType<typeof roleOfKey> => ({ role, isWhole: false });
  if (NOT_NOW.has(first) || (/^la(te)?st$/.test(first) && !LATEST_PASS.test(key))) return undefined;
  if (WHOLE_FLAGS.has(joined)) return { role: 'flag', isWhole: true };
  if (FLAG_WORDS.has(last) && meaningOf(key) === 'good') return minor('flag');
  if (ERROR_KEY.test(joined) && !isWell(meaningOf(key))) return minor('error');
  if (words.length === 1 && /^.{3,}(status|phase)$/.test(last)) return minor('state');
  if (STATE_NOUNS.has(last)) {
    const isWhole = words.length === 1 || (words.length === 2 && OF_THE_WHOLE.has(first));
    return { role: 'state', isWhole };
  }
  if (REMARKS.has(last))
    return words.length === 1 || STATE_NOUNS.has(first) ? minor('remark') : undefined;
  const namesFailures =
    FAILURE_WORDS.has(first) || FAILURE_WORDS.has(last) || FAILURE_COUNT.test(joined);
  if (joined === 'exitcode') return minor('failures');
  if (namesFailures && meaningOf(key) === 'failed') {
    return words.some((word) => TALLIES.has(word)) ? undefined : minor('failures');
  }
  return SETTINGS.has(last) ? undefined : minor('other');
});

/** Whether a key is one under which a state is written. */
export const holdsState = (key: string): boolean => roleOfKey(key)?.role === 'state';

const TRANSITION_TIMES = ['lastTransitionTime', 'phaseTransitionTime', 'lastPhaseTransitionTime'];
const START_TIMES = ['startTime', 'startTimestamp', 'startedAt', 'timeStarted'];
const END_TIMES = [
  ...['completionTime', 'completionTimestamp', 'completedAt', 'completed', 'finishedAt'],
  ...['finishTimestamp', 'finishedTime', 'timeCompleted'],
  ...['finishTime', 'endTime', 'endTimestamp', 'endedAt', 'terminationTime', 'stoppedAt'],
];

function firstTime(block: JsonObject, keys: string[]): Time | undefined {
  for (const key of keys) {
    const time = block[key] === undefined ? undefined : parseTime(block[key]);
    if (time) return time;
  }
  return undefined;
}

export const startOf = (block: JsonObject): Time | undefined => firstTime(block, START_TIMES);
export const endOf = (block: JsonObject): Time | undefined => firstTime(block, END_TIMES);

/** A phase is a word or two, such as `Running` or `CREATE_FAILED`. More than that is prose. */
const isConventionalPhase = memoised(
  (value) => meaningOf(value) !== undefined && splitWords(value).length <= 2,
);

export function toStateField(
  block: JsonObject,
  field: string,
  key: string,
  value: string,
  isWhole: boolean,
): StateField {
  // As the phase of the whole, this is the result of a check and not a step on the way.
  const meaning = isWhole && /^unavailable$/i.test(value) ? 'lacking' : meaningOfStage(value);
  const claim = {
    field,
    text: `${key}: ${value}`,
    reason: asText(block.reason ?? block.phaseReason),
    message: asText(block.message),
    since:
      firstTime(block, TRANSITION_TIMES) ?? (meaning === 'busy' ? startOf(block) : endOf(block)),
    grounds: (isWhole && isConventionalPhase(value) ? byConvention : byWords)(`the ${key} field`),
  };
  const state = meaning ? STATE_OF_MEANING[meaning] : 'unknown';
  return { key, value, isWhole, state, meaning, claim };
}

function toFlag(field: string, key: string, value: Json, isWhole: boolean): Signal | undefined {
  const isSet = isTrue(value);
  if (!isSet && !isFalse(value)) return undefined;
  const grounds = (isWhole ? byConvention : byWords)(`the ${key} field`);
  const claim = { field, text: `${key}: ${isSet}`, grounds };
  if (isSet) return { state: 'ready', meaning: 'good', claim, isWhole };
  // Not being ready may be a step on the way. Not being healthy is a verdict.
  if (/healthy|valid|compliant|reachable|connected|^ok$/i.test(key))
    return { state: 'failed', meaning: 'lacking', claim, isWhole };
  const meaning = key.toLowerCase().endsWith('ready') ? 'unready' : undefined;
  return { state: 'progressing', meaning, claim, isWhole };
}

const NO_ERROR = /^(\d+|false|none|null|nil|<nil>|<none>|ok|n\/a|-|\[\]|\{\}|no errors?)$/i;
/** One word that means trouble under any key. */
const BROKEN =
  /^(fail|failed|error|degraded|faulted|unhealthy|unreachable|disconnected|offline|down|\w+backoff)$/i;

export const saysBroken = (value: string): boolean => BROKEN.test(value);

type ErrorClaim = Omit<Signal['claim'], 'field' | 'grounds'>;

/** An error is no less one for having a shape of its own, so any text in it will do. */
function messageIn(error: JsonObject): Json | undefined {
  const named = error.message ?? error.msg ?? error.error ?? error.description ?? error.reason;
  return named ?? Object.values(error).findLast((one) => asText(one) === one && !parseTime(one));
}

function errorWrittenIn(key: string, value: Json): ErrorClaim | undefined {
  if (isTrue(value)) return { text: `${key}: true` };
  const first = Array.isArray(value) ? value[0] : value;
  const message = asText(isObject(first) ? messageIn(first) : first);
  if (!message || NO_ERROR.test(message)) return undefined;
  const { time, timestamp, lastUpdateTime } = asObject(first) ?? {};
  const since = parseTime(time ?? timestamp ?? lastUpdateTime);
  return { text: /^errors?$/.test(key) ? 'an error' : `an error in ${key}`, message, since };
}

/** Members that are failing, as a boolean, a count or a list of their names. */
function failuresIn(block: JsonObject, key: string, value: Json): ErrorClaim | undefined {
  if (isTrue(value)) return { text: `${key}: true` };
  // Beside a count of successes, a count of failures is a tally of past runs.
  if ((block.succeeded ?? block.successful ?? block.active) !== undefined) return undefined;
  const count = Array.isArray(value) ? value.length : asNumber(value);
  return count && count > 0 ? { text: `${key}: ${count}` } : undefined;
}

function errorIn(
  role: KeyRole,
  block: JsonObject,
  key: string,
  value: Json,
): ErrorClaim | undefined {
  const isCount = key === 'errors' && typeof value === 'number';
  if (role === 'error' && !isCount) return errorWrittenIn(key, value);
  if (role === 'failures' || isCount) return failuresIn(block, key, value);
  if (typeof value !== 'string') return undefined;
  if (role === 'other') return saysBroken(value) ? { text: `${key}: ${value}` } : undefined;
  return isErrorText(value) ? errorWrittenIn(key, value) : undefined;
}

export function readFields(block: JsonObject, path: string, kind = ''): Fields {
  const fields: Fields = { states: [], flags: [], errors: [] };
  for (const key in block) {
    const value = block[key];
    const known = roleOfKey(key);
    if (!known || value === undefined || value === null || value === '') continue;
    const { role, isWhole } = known;
    if (role === 'state') {
      if (typeof value !== 'string') continue;
      // A key may name its subject, as `clusterStatus` does in a kind whose name ends in Cluster.
      const subject = /^(.+)(Status|State|Phase)$/.exec(key)?.[1]?.toLowerCase();
      const isOfKind = subject !== undefined && kind.toLowerCase().endsWith(subject);
      fields.states.push(
        toStateField(block, childPath(path, key), key, value, isWhole || isOfKind),
      );
    } else if (role === 'flag') {
      const flag = toFlag(childPath(path, key), key, value, isWhole);
      if (flag) fields.flags.push(flag);
      // Some operators answer with a word in place of true or false, as in `ready: Failed`.
      else if (typeof value === 'string' && /^[a-z]+$/i.test(value) && meaningOf(value)) {
        fields.states.push(toStateField(block, childPath(path, key), key, value, isWhole));
      }
    } else {
      const error = errorIn(role, block, key, value);
      if (!error) continue;
      const grounds = (CONVENTIONAL_ERROR_KEY.test(key) ? byConvention : byWords)(
        `the ${key} field`,
      );
      const claim = { ...error, field: childPath(path, key), grounds };
      fields.errors.push({ state: 'failed', meaning: 'failed', claim });
    }
  }
  return fields;
}

/** A reason such as `Scheduled` or `Created` may name only a step. */
const WENT_WELL = /^(ready|healthy|ok|succe\w+|completed?)$/i;

/** A status with no more than a `reason`, or a message of one word, can still tell how it went. */
export function byReason(status: JsonObject): StateField | undefined {
  const key = status.reason === undefined ? 'message' : 'reason';
  const value = asText(status[key]);
  if (!value || (key === 'message' && value.includes(' '))) return undefined;
  const field = toStateField(status, `status.${key}`, key, value, false);
  return field.state === 'failed' || WENT_WELL.test(value) ? field : undefined;
}

/** A controller that may not write the status keeps its verdict in a label or an annotation. */
export function failuresInMetadata({ metadata }: KubeObject): Contradiction[] {
  const failures: Contradiction[] = [];
  for (const map of ['labels', 'annotations'] as const) {
    for (const [key, value] of Object.entries(metadata[map] ?? {})) {
      if (!saysBroken(value) || !holdsState(key.slice(key.indexOf('/') + 1))) continue;
      const field = childPath(`metadata.${map}`, key);
      failures.push({ field, text: `${key}: ${value}`, basis: 'guessed' });
    }
  }
  return failures;
}

/** A state that is written one level down, as in `health: {status: Healthy}`. */
export function nestedStates(status: JsonObject): StateField[] {
  return Object.entries(status).flatMap(([key, value]) => {
    const known = isObject(value) ? roleOfKey(key) : undefined;
    if (!isObject(value) || known?.role !== 'state' || !known.isWhole) return [];
    return readFields(value, childPath('status', key))
      .states.filter(({ isWhole }) => isWhole)
      .map((state) => ({
        ...state,
        claim: { ...state.claim, text: `${key}.${state.claim.text}` },
      }));
  });
}
