import type { Time } from '@/lib/model/time';
import type { Finding, Grounds, RuleId, Severity } from '@/lib/model/verdict';
import type { RuleContext } from './context';

/** A place where the evidence disagrees with what a resource reports. */
export interface Disagreement extends Pick<
  Finding,
  'summary' | 'since' | 'evidence' | 'command' | 'cause'
> {
  grounds: Grounds;
  /** Tells apart several disagreements that one rule finds on one resource. */
  target?: string;
  /** In place of the rule's own. A severity that the user set wins over both. */
  severity?: Severity;
  /** When it becomes a finding. The default is one grace period after it was first seen to begin. */
  dueAt?: Time;
}

export interface Outcome {
  found: readonly Disagreement[];
  /** Why nothing was found, for `crosscheck explain`. */
  why?: string;
  /** When time alone could change the outcome. */
  recheckAt?: Time;
  /** Targets whose evidence cannot be seen at present. Their open findings stay as they are. */
  undecided?: readonly string[];
}

/** A rule is a pure function of one resource's context, with all that the product says about it. */
export interface Rule {
  id: RuleId;
  /** Critical is only for what the evidence shows to be broken now. */
  severity: Severity;
  /** It is critical beside a finding of one of these rules, which shows that it is doing harm. */
  harmShownBy?: RuleId[];
  grace: number;
  /** One line for lists. */
  title: string;
  /** What it finds and when that closes. This is its page in the manual. */
  description: string;
  nextStep: string;
  /** The known ways in which it can be mistaken. */
  caveats: string[];
  /** It is not run while one of these is only partly read. */
  dependsOn: (keyof RuleContext['unsteady'])[];
  /** The rules whose findings on the same resource are symptoms of this one's. */
  explains: RuleId[];
  check(context: RuleContext, grace: number): Outcome;
}

export const declared = (on: string): Grounds => ({ basis: 'declared', on });
export const learned = (on: string): Grounds => ({ basis: 'learned', on });
export const guessed = (on: string): Grounds => ({ basis: 'guessed', on });

const NOTHING: readonly Disagreement[] = [];
const THE_ONLY_TARGET = [''];

export const quiet = (why: string): Outcome => ({ found: NOTHING, why });

/** Nothing disagrees yet, but something will at that time unless the evidence changes. */
export function notYet(why: string, recheckAt: Time): Outcome {
  return { found: NOTHING, why, recheckAt };
}

/** The evidence cannot be seen at present, so an open finding stays as it is. */
export function undecided(why: string): Outcome {
  return { found: NOTHING, why, undecided: THE_ONLY_TARGET };
}

/** `endsAt` is when it stops by itself, if nothing more is seen. */
export function fire(disagreement: Disagreement, endsAt?: Time): Outcome {
  return { found: [disagreement], recheckAt: endsAt };
}
