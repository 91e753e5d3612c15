import { memoised, splitWords, wordSet } from '@/lib/model/words';
import type { KindProfile } from '@/lib/profiles/schema';
import { meaningOf } from './meaning';

export type ConditionRole =
  /** Sums up all the others. */
  | 'summary'
  /** Speaks of the whole resource, and should be True. */
  | 'main'
  /** Says whether the last reconciliation worked. */
  | 'sync'
  /** Speaks of one step or part, and should be True. */
  | 'step'
  | 'failure'
  /** True while work goes on. */
  | 'activity'
  | 'pause'
  | 'advisory'
  /** Its polarity is not known, so only its reason can tell anything. */
  | 'other';

const SUMMARY = wordSet('ready');
const MAIN = wordSet(`
  available healthy succeeded successful success complete completed running deployed installed
  established programmed accepted admitted valid compliant readytouse`);
const SYNC = wordSet(`
  synced resourcesynced synchronized reconciled reconcilesuccess reconcilesucceeded
  reconcilecomplete applied`);
const FAILURE = wordSet('recoverable fallback notready unready unavailable');
const ADVISORY = wordSet(`
  warning warnings deprecated deprecation advisory upgradeable upgradable info notice notification
  recommended recommendation limited drifted drift consolidatable disruption ignored`);
/** Whole types that are False on an idle resource, or True on one that is merely out of date. */
const ADVISORY_TYPES = wordSet('active updateavailable upgradeavailable updatesavailable');

const roleOfType = memoised((type): ConditionRole => {
  // Some operators put their domain first: `example.com/app-ready`, `ABC.Synced`.
  const name = type.slice(Math.max(type.lastIndexOf('/'), type.lastIndexOf('.')) + 1);
  const words = splitWords(name);
  const joined = words.join('');
  if (SUMMARY.has(joined)) return 'summary';
  if (MAIN.has(joined)) return 'main';
  if (SYNC.has(joined)) return 'sync';
  if (FAILURE.has(joined)) return 'failure';
  if (ADVISORY_TYPES.has(joined) || words.some((word) => ADVISORY.has(word))) return 'advisory';

  const meaning = meaningOf(name);
  // The last word is the predicate: `ErrorPagesReady` is about being ready.
  const last = meaningOf(words.at(-1));
  const endsWell = last === 'good' || last === 'done';
  const isNegated = words.includes('not') || words.includes('non') || words[0] === 'no';
  if (
    endsWell &&
    !isNegated &&
    !(meaning === 'failed' && last !== 'done' && joined.endsWith('found'))
  ) {
    return words.at(-1) === 'enabled' ? 'advisory' : 'step';
  }
  if (meaning === 'failed' || meaning === 'lacking' || meaning === 'unready') return 'failure';
  if (meaning === 'paused' || meaning === 'off') return words.length > 2 ? 'advisory' : 'pause';
  if (meaning === 'busy' || meaning === 'deleting') return 'activity';
  return meaning === 'good' || meaning === 'done' ? 'step' : 'other';
});

export function roleOf(type: string, profile: KindProfile): ConditionRole {
  const named = profile.status?.conditions;
  if (!named) return roleOfType(type);
  if (named.advisory?.includes(type)) return 'advisory';
  if (named.failure?.includes(type)) return 'failure';
  if (named.ready?.includes(type)) return 'main';
  const role = roleOfType(type);
  return named.ready && (role === 'summary' || role === 'main') ? 'step' : role;
}
