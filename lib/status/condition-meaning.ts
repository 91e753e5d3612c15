/**
 * What one condition says on its own. Its type gives it a role, and with that a polarity. Its status
 * then says whether all is well, and its reason tells an error from work that is still going on.
 */
import { memoised, splitWords, wordSet } from '@/lib/model/words';
import { isBusy, STATE_OF_MEANING } from './signal';
import type { Signal } from './signal';
import { isErrorText, isWell, meaningOf, meaningOfStage, namesFailure } from './words';
import type { Meaning } from './words';

export type Role =
  /** `Ready`, which sums up all the others. */
  | 'summary'
  /** Should be True, as `Available` and `CertificateIssued` should. */
  | 'goal'
  /** Says whether the last reconciliation worked, and nothing of whether its result is up. */
  | 'sync'
  /** Should be False. */
  | 'failure'
  /** True while work goes on. */
  | 'activity'
  | 'pause'
  | 'advisory'
  /** Its polarity is not known, so only its reason and message can tell anything. */
  | 'other';

export interface ConditionType {
  role: Role;
  /** It speaks of the whole resource. Any other type is minor: it is about one step or feature. */
  isWhole: boolean;
}

/** The types of Kubernetes itself, kstatus, OpenShift, Knative, Gateway API and the operator SDKs. */
const CONVENTIONAL: [Role, ReadonlySet<string>][] = [
  ['summary', wordSet('ready')],
  [
    'goal',
    wordSet(`
      available healthy succeeded successful success complete completed done finished running
      deployed installed established programmed accepted admitted resolvedrefs valid compliant`),
  ],
  [
    'sync',
    wordSet(`
      synced synchronized reconciled applied reconcilesuccess reconcilesucceeded reconcilecomplete`),
  ],
  [
    'failure',
    wordSet(
      'degraded stalled failed failing failure error invalid notready unavailable conflicted',
    ),
  ],
  ['activity', wordSet('progressing reconciling')],
  ['pause', wordSet('paused suspended')],
];

const ADVISORY_WORDS = wordSet(`
  warning warnings deprecated deprecation advisory upgradeable upgradable info notice recommended
  recommendation limited drifted drift disruption`);
/** False on an idle resource, or True on one that is merely out of date. */
const ADVISORY_TYPE =
  /^active$|enabled$|(updates?|upgrades?|version)available$|^pending(restart|reboot)$|^(restart|reboot)pending$/;
const QUALIFIERS = wordSet('no not non partially');
/** These take their sense from what is before them: `ErrorsFound`, `ScalingUp`. */
const DEPENDENT = wordSet('up found present exists started scheduled');

function roleByWords(words: string[]): Role {
  const last = words.at(-1) ?? '';
  if (ADVISORY_TYPE.test(words.join('')) || words.some((word) => ADVISORY_WORDS.has(word))) {
    return 'advisory';
  }
  // The last word is the predicate: `ErrorPagesReady` is about being ready.
  const isPlain = !DEPENDENT.has(last) && !words.some((word) => QUALIFIERS.has(word));
  if (isPlain && isWell(meaningOf(last))) return 'goal';
  // `NoDataConflict` is a goal, whereas `NoCapacityError` is the name of an error.
  if (words[0] === 'no' && last !== 'error' && meaningOf(last) === 'failed') return 'goal';
  const meaning = meaningOf(words.join(' '));
  // A longer name is about one feature: `AutoUpgradeDisabled`.
  if (meaning === 'paused') return words.length > 2 ? 'advisory' : 'pause';
  if (meaning === 'off') return words.length > 1 ? 'advisory' : 'pause';
  if (meaning === 'busy') return 'activity';
  if (meaning === undefined || meaning === 'waiting') return 'other';
  return isWell(meaning) ? 'goal' : 'failure';
}

const conventionalRole = (name: string): Role | undefined =>
  CONVENTIONAL.find(([, names]) => names.has(name))?.[0];

function classify(type: string, kind: string): ConditionType {
  // Some operators put their domain first: `example.com/app-ready`, `ABC.Synced`.
  const words = splitWords(type.slice(Math.max(type.lastIndexOf('/'), type.lastIndexOf('.')) + 1));
  const name = words.join('');
  const role = conventionalRole(name);
  if (role) return { role, isWhole: true };
  // Others name the subject, as in `ClusterAvailable` on a Cluster, or `ResourceSynced`.
  const subject = [`${kind}condition`, kind, 'resource'].find((prefix) =>
    name.startsWith(prefix.toLowerCase()),
  );
  const ofSubject = conventionalRole(name.slice(subject?.length));
  if (!ofSubject) return { role: roleByWords(words), isWhole: false };
  return { role: ofSubject === 'summary' ? 'goal' : ofSubject, isWhole: true };
}

const classifierOf = memoised((kind) => memoised((type) => classify(type, kind)));

export const typeOfCondition = (type: string, kind: string): ConditionType =>
  classifierOf(kind)(type);

export interface WrittenCondition extends ConditionType {
  type: string;
  /** `True`, `False`, `Unknown`, or whatever else was written. */
  status: string;
  reason?: string;
  message?: string;
  /** Knative and Cluster API say here how much an unmet condition matters. */
  severity?: string;
}

type Said = Pick<Signal, 'state' | 'meaning'>;

const SILENT: Said = { state: 'unknown' };
const said = (meaning: Meaning | undefined): Said =>
  meaning ? { state: STATE_OF_MEANING[meaning], meaning } : SILENT;

/** These say that the spec was taken in, and nothing of what became of it. */
export const isAdmission = (type: string): boolean =>
  /^(Accepted|Admitted|Valid|ResolvedRefs)$/.test(type);

/** Types whose being False is a verdict, and not a step that is still to come. */
const VERDICT = /(accepted|admitted|valid|validated|healthy|succeeded|success|compliant)$/i;
const NOT_APPLICABLE =
  /(unused|skipped)$|^(\w*not|no\w+)(required|needed|applicable|requested|enabled|configured)$/i;
const AT_REST =
  /(available|ready|asexpected)$|^(reconciled|deployed|synced|uptodate|idle|stable|healthy)$/i;

function whyUnmet({ reason, message }: WrittenCondition): Meaning | undefined {
  const meaning = meaningOf(reason);
  const told = meaningOf(message);
  // The reason says that it waits, and only the message says what for.
  if (meaning === 'busy' && told === 'waiting') return told;
  // A controller that tries again after an error often keeps the reason of the step that it is on.
  if ((isBusy({ meaning }) || meaning === 'lacking') && told === 'failed' && isErrorText(message))
    return told;
  if (meaning && !isWell(meaning)) return meaning;
  // A sentence that says "not" only repeats that the condition is False.
  if (told && !isWell(told) && told !== 'lacking') return told;
  if (meaning) return undefined;
  // `NoClusterFits` names a lack, whatever its other words are.
  return /^No[A-Z]/.test(reason ?? '') ? 'lacking' : meaningOfStage(reason);
}

/** The step does not apply, or something steady, such as replicating, goes on in its place. */
function isUnmetByDesign({ reason = '' }: WrittenCondition): boolean {
  if (NOT_APPLICABLE.test(reason)) return true;
  return reason !== 'Running' && reason.endsWith('ing') && meaningOf(reason) === 'good';
}

const STOPPED_ANSWERING = /lease|heartbeat|status|agent|kubelet/i;

/** A condition that should be True, and is False or Unknown. */
function readUnmet(condition: WrittenCondition): Said {
  const { type, role, isWhole, status, severity } = condition;
  if (!isWhole && isUnmetByDesign(condition)) return SILENT;
  if (severity === 'Error') return said('failed');
  const meaning = whyUnmet(condition);
  if (meaning === 'paused') return said(meaning);
  if (meaning === 'off' && status === 'False') return isWhole ? said(meaning) : SILENT;
  if (severity === 'Info') return said('busy');
  if (meaning === 'busy' || meaning === 'waiting') return said(meaning);
  // The whole was switched off, or has stopped answering as a Node does. Neither is a step to ready.
  if (status === 'Unknown' && isWhole && meaning === 'off')
    return said(STOPPED_ANSWERING.test(condition.reason ?? '') ? 'lacking' : meaning);
  // What could not be checked has not failed, unless it is the whole and an error is named.
  if (status === 'Unknown' && !(isWhole && meaning === 'failed')) return { state: 'progressing' };
  if (meaning === 'failed') return said(severity ? 'lacking' : meaning);
  if (isAdmission(type)) return said('failed');
  const isDown = type === 'Available' && !isWell(meaningOf(condition.reason));
  const isVerdict =
    role === 'summary' || isDown || (role === 'sync' ? meaning !== 'unready' : VERDICT.test(type));
  return { state: isVerdict || meaning === 'lacking' ? 'failed' : 'progressing', meaning };
}

function readGoal(condition: WrittenCondition): Said {
  const { type, role, isWhole, status, reason, message = '' } = condition;
  if (status === 'False' || status === 'Unknown') return readUnmet(condition);
  if (status !== 'True') return said(meaningOf(status));
  // These say that a run is over, and leave it to their reason to say how it went.
  if (isWhole && meaningOf(type) === 'done' && meaningOf(reason) === 'failed') {
    return said('failed');
  }
  if (role !== 'summary' && namesFailure(reason)) return said('failed');
  // What is running here is the reconciliation, and not the thing that it manages.
  const isPass = type === 'Running' && reason === type && /^$|reconcil/i.test(message);
  return said(isPass ? 'busy' : 'good');
}

function readFailure({ type, status, reason, message, severity }: WrittenCondition): Said {
  if (status === 'False') return said('good');
  if (severity === 'Info' || severity === 'Warning') return SILENT;
  const why = meaningOf(reason);
  // `Error=Unknown` is still an error, unless its reason says that nothing has been checked yet.
  const isUnlookedAt = meaningOf(message) !== 'failed' && /^(init|pending|new)/i.test(reason ?? '');
  if (status !== 'True' && /^error$/i.test(type) && !isUnlookedAt) return said('failed');
  if (status !== 'True') return why === 'failed' ? said('lacking') : SILENT;
  if (meaningOf(type) === 'failed' || why === 'failed') return said('failed');
  return said(why === 'busy' ? why : 'lacking');
}

function readActivity({ status, reason = '', message }: WrittenCondition): Said {
  const meaning = meaningOf(reason);
  if (meaning === 'paused') return said(meaning);
  if (status !== 'True') return meaning === 'failed' ? said(meaning) : SILENT;
  if (meaning === 'waiting') return said(meaning);
  const isRetry = reason.startsWith('Retry') && (meaning === 'failed' || isErrorText(message));
  if (isRetry || namesFailure(reason)) return said('failed');
  // Workloads leave `Progressing=True` in place, and say in its reason that the rollout is over.
  const isOver = meaning === 'done' || AT_REST.test(reason);
  return said(isOver && meaning !== 'unready' && meaning !== 'busy' ? 'good' : 'busy');
}

function readOther({ type, status, reason, message, severity }: WrittenCondition): Said {
  if (severity === 'Info' || severity === 'Warning' || status === 'Unknown') return SILENT;
  const meaning = meaningOf(reason);
  const isError =
    status === 'False' ? meaning === 'failed' : namesFailure(reason) || isErrorText(message);
  if (isError || meaningOf(status) === 'failed') return said('failed');
  // `NoMatchingNode=True` says that something is missing, whereas `NoDrift=True` is good news.
  const isUnmet = status === (/^NoMatch/.test(type) ? 'True' : 'False');
  if (isUnmet && /NotFound|Missing/.test(reason ?? '')) return said('lacking');
  if (status === 'False') return SILENT;
  return meaning === 'done' ? said('good') : SILENT;
}

export function meaningOfCondition(condition: WrittenCondition): Said {
  switch (condition.role) {
    case 'summary':
    case 'goal':
    case 'sync':
      return readGoal(condition);
    case 'failure':
      return readFailure(condition);
    case 'activity':
      return readActivity(condition);
    case 'pause':
      return condition.status === 'True' ? said(meaningOf(condition.type)) : SILENT;
    case 'other':
      return readOther(condition);
    case 'advisory':
      return SILENT;
  }
}
