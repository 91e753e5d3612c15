import { CONFLICT } from '@/lib/logs/conventions';
import type { LogMeaning } from '@/lib/logs/record';
import type { ObjectKey } from '@/lib/model/kube';
import { splitWords } from '@/lib/model/words';
import type { KindProfile } from '@/lib/profiles/schema';
import { absentNameIn, PASSING } from './blame';
import { PROGRESS_FIGURE } from './status-marks';

/** The finer points of a message. They are read once for a series, so that no rule reads text. */
export interface Wording {
  /** A profile lists it as an announcement of success. */
  isVouchedFor?: boolean;
  /**
   * "Reconcile succeeded" says only that a pass returned no error. Many controllers log it while
   * they wait, while they honestly report a failure, and while they leave a resource alone.
   */
  onlyEndsAPass?: boolean;
  /** It says that a pass is starting. */
  beginsAPass?: boolean;
  /** It is the success of one step or member, such as "shard 3" or "5 of 8". */
  isOfAPart?: boolean;
  /** It says that the run itself is over, and not one of its steps. */
  endsARun?: boolean;
  /** It is about saving the status. */
  isStatusWrite?: boolean;
  /** It says that the controller was forbidden to save the status. */
  isStatusForbidden?: boolean;
  /** It says what could not be done and, after a colon, that it was refused or could not connect. */
  givesCause?: boolean;
  /** It says that another writer got there first. */
  isConflict?: boolean;
  /** It is a race or a wait that is retried, but that can go on for ever. */
  mayNeverClear?: boolean;
  /** It gives a figure of progress, which is not a count of attempts. */
  givesProgress?: boolean;
  /** It says that work is being left out. */
  skips?: boolean;
  /** It tells of a change to something other than the resource's own status or metadata. */
  changesThings?: boolean;
  /** It tells of restarting or upgrading the whole, and not one numbered member after another. */
  disrupts?: boolean;
  /** It tells of stopping a member, which is how many kinds carry out a pause. */
  windsDown?: boolean;
  /** It tells of work that two replicas have no reason both to do. */
  makesThings?: boolean;
  /** The words that could be the name of what it changed, in its first text. */
  names?: string[];
  /** The name of an object that it says was not found. */
  absent?: string;
  /** Every replica says it, because each answers admission requests and sees every change. */
  isFromEveryReplica?: boolean;
}

const END_OF_A_PASS = /reconcil|\bsync(ed)?\b|\bprocess(ed|ing)\b|nothing to do/i;
const NUMBERED_PART =
  /\b(node|host|member|replica|pod|shard|partition|part|step|stage|batch) ["']?([\w./-]*\d[\w-]*)/i;
const MADE_PART =
  /\b(?:creat|updat)ed? (config ?map|secret|service|stateful ?set|daemon ?set|deployment)\b/i;
const REASON_OF_A_PART =
  /^(Pod|Node|Member|Replica|Step|Stage|Validation|PreCheck|Preflight|Dependenc)\w*: /;
const FRACTION = /(?<![\w./:-])(\d+) ?(?:\/|of|out of) ?(\d+)(?![\w/:-])/;
const STEP_OF_A_RUN = /\b(step|task|node|stage|pod|container|epoch)s?\b/i;
const STATUS_WRITE =
  /(updat|patch|writ|sav|set)\w*\b.{0,40}\bstatus|status\b.{0,20}(update|patch)/i;
const WRAPPED_ERROR = /^(failed|unable|error|cannot|could ?n[o']t)\b[^:]{3,100}: \S/i;
const REFUSAL = /forbidden|unauthori[sz]ed|auth\w+ failed|denied|x509|\b40[013]\b/i;
const DISRUPTS =
  /^(\w+: )?((perform|runn|start|trigger)ing (an? )?(rolling|restart|upgrade)|(restart|recreat|upgrad|reinstall)(ed|ing)\b)/i;
/** What a controller restarts or upgrades of its own, with no harm to what it manages. */
const HOUSEKEEPING = /check|watch|informer|client|connection|cache|timer|if (needed|necessary)/i;
/** The controller does without what failed. */
const DISPENSABLE =
  /telemetry|analytics|usage|optional|using (the )?default|fall(ing)? ?back|ignor|continu|skip/i;
const NEVER_CLEARS =
  /(error|fail|cannot|unable).*(already exists|not ready|(is|are) still \w+ing|(?<!is|are) in progress$)|waiting for .*" not found$/i;
const CHANGES_THINGS =
  /\b(creat|appl[yi]|submit|upgrad|install|delet|scal|restart|deploy|roll|patch|updat|trigger|configur|push|rotat|renew|provision|launch|drain|evict)(e|ed|ing|ted|ting)?\b/i;
const CHANGES_NOTHING =
  /status|condition|finalizer|metric|event|skip|paus|suspend|\bnot?\b|\bor (updat|patch)|if (needed|necessary)/i;
const WINDS_DOWN =
  /\b(delet|drain|evict)\w* .{0,30}\b(pod|member|node|replica|worker)|\bscal\w+ .{0,60}\b(down|to 0|to zero)\b/i;
const MAKES_THINGS = /\b(creat|delet|scal|provision|restart|rotat|submitt|upgrad)(ed|ing)\b/i;
const DASHED_NAME = /\b[a-z0-9]+(?:-[a-z0-9]+)+\b/g;
const MOST_NAMES = 8;
const EVERY_REPLICA = /webhook|admission|validat|mutat|default|watch|informer|enqueu|cache/i;

function isOfAPart(text: string, { kind, name }: ObjectKey): boolean {
  const [, done, total] = FRACTION.exec(text) ?? [];
  if (Number(done) < Number(total)) return true;
  // A reason may begin with the kind, as in `BackupStepSucceeded`.
  const withoutKind = text.startsWith(kind) ? text.slice(kind.length) : text;
  const [, noun, partName] =
    NUMBERED_PART.exec(text) ?? MADE_PART.exec(text) ?? REASON_OF_A_PART.exec(withoutKind) ?? [];
  if (noun === undefined) return false;
  return !kind.toLowerCase().includes(splitWords(noun).join('')) && !partName?.endsWith(name);
}

function readSuccess(text: string, key: ObjectKey, { phrases }: KindProfile): Wording {
  const lower = text.toLowerCase();
  if (phrases?.success?.some((phrase) => lower.includes(phrase.toLowerCase()))) {
    return { isVouchedFor: true, endsARun: true };
  }
  const namesItsEnd =
    lower.includes(key.kind.toLowerCase()) && /complet|succeed|finish/.test(lower);
  return {
    onlyEndsAPass: END_OF_A_PASS.test(text),
    isOfAPart: isOfAPart(text, key),
    endsARun: namesItsEnd && !STEP_OF_A_RUN.test(text),
  };
}

export function readWording(
  text: string,
  meaning: LogMeaning,
  key: ObjectKey,
  profile: KindProfile,
): Wording {
  const isStatusWrite = meaning === 'status-refused' || STATUS_WRITE.test(text);
  if (meaning === 'retry') {
    const isConflict = CONFLICT.test(text.toLowerCase());
    return { isStatusWrite, isConflict, mayNeverClear: NEVER_CLEARS.test(text) };
  }
  const success = meaning === 'success' ? readSuccess(text, key, profile) : undefined;
  const isDeed = CHANGES_THINGS.test(text) || (success !== undefined && !success.onlyEndsAPass);
  const changesThings = isDeed && !CHANGES_NOTHING.test(text);
  return {
    ...success,
    names: changesThings ? text.match(DASHED_NAME)?.slice(0, MOST_NAMES) : undefined,
    absent: meaning === 'error' ? absentNameIn(text) : undefined,
    beginsAPass: meaning === 'work' && END_OF_A_PASS.test(text),
    isStatusWrite,
    givesCause:
      meaning === 'error' &&
      WRAPPED_ERROR.test(text) &&
      !DISPENSABLE.test(text) &&
      (PASSING.test(text) || REFUSAL.test(text)),
    disrupts: DISRUPTS.test(text) && !/\d/.test(text) && !HOUSEKEEPING.test(text),
    isStatusForbidden: meaning === 'status-refused',
    givesProgress: PROGRESS_FIGURE.test(text) && !/attempt|retr[yi]/i.test(text),
    skips: /^skipping/i.test(text),
    changesThings,
    windsDown: WINDS_DOWN.test(text),
    makesThings: MAKES_THINGS.test(text),
    isFromEveryReplica: EVERY_REPLICA.test(text),
  };
}

/** About one resource, a refused status write or a dying process is an error like any other. */
export function meaningForResource(meaning: LogMeaning): LogMeaning {
  return meaning === 'status-refused' || meaning === 'fatal' ? 'error' : meaning;
}
