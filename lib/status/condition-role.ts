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

const MAIN = wordSet(`
  available healthy succeeded successful success complete completed running deployed installed
  established programmed accepted admitted valid compliant readytouse done finished`);
const SYNC = wordSet(`
  synced resourcesynced synchronized reconciled reconcilesuccess reconcilesucceeded
  reconcilecomplete applied`);
const FAILURE = wordSet('recoverable fallback notready unready unavailable');
const ADVISORY = wordSet(`
  warning warnings deprecated deprecation advisory upgradeable upgradable info notice notification
  recommended recommendation limited drifted drift consolidatable disruption`);
const QUALIFIERS = wordSet('not non partially');
const DEPENDENT = wordSet('up found present exists started scheduled');
/** False on an idle resource, or True on one that is merely out of date. */
const ADVISORY_TYPE =
  /^active$|enabled$|(updates?|upgrades?|version)available$|^pending(restart|reboot)$|^(restart|reboot)pending$/;

/** The last word is the predicate: `ErrorPagesReady` is about being ready. */
function endsWell(words: string[]): boolean {
  const last = words.at(-1) ?? '';
  const isNegated = words[0] === 'no' || words.some((word) => QUALIFIERS.has(word));
  // These take their sense from what is before them: `ErrorsFound`, `ScalingUp`.
  if (isNegated || DEPENDENT.has(last)) return false;
  return meaningOf(last) === 'good' || meaningOf(last) === 'done';
}

function roleByMeaning(name: string, words: string[]): ConditionRole {
  const meaning = meaningOf(name);
  if (meaning === 'failed' || meaning === 'lacking' || meaning === 'unready') return 'failure';
  // A longer name is about one feature: `AutoUpgradeDisabled`.
  if (meaning === 'paused') return words.length > 2 ? 'advisory' : 'pause';
  if (meaning === 'off') return words.length > 1 ? 'advisory' : 'pause';
  if (meaning === 'busy' || meaning === 'deleting') return 'activity';
  return meaning === 'good' || meaning === 'done' ? 'step' : 'other';
}

const roleOfType = memoised((type): ConditionRole => {
  // Some operators put their domain first: `example.com/app-ready`, `ABC.Synced`.
  const name = type.slice(Math.max(type.lastIndexOf('/'), type.lastIndexOf('.')) + 1);
  const words = splitWords(name);
  const joined = words.join('');
  if (joined === 'ready') return 'summary';
  if (MAIN.has(joined)) return 'main';
  if (SYNC.has(joined)) return 'sync';
  if (FAILURE.has(joined)) return 'failure';
  if (ADVISORY_TYPE.test(joined) || words.some((word) => ADVISORY.has(word))) return 'advisory';
  return endsWell(words) ? 'step' : roleByMeaning(name, words);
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
