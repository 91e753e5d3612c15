import type { Time } from '@/lib/model/time';
import type { Finding, RuleId, Severity } from '@/lib/model/verdict';
import type { Dossier } from './dossier';

export type Disagreement = Omit<Finding, 'rule' | 'severity' | 'target' | 'causedBy'> & {
  target?: string;
  /** In place of the rule's own. A severity that the user set wins over both. */
  severity?: Severity;
};

export interface Outcome {
  found: Disagreement[];
  /** Why nothing was found, for `crosscheck explain`. */
  why?: string;
  /** When time alone could change the outcome. */
  recheckAt?: Time;
  /** Targets whose evidence cannot be seen at present. Their open findings stay as they are. */
  undecided?: string[];
}

export interface Rule {
  id: RuleId;
  severity: Severity;
  grace: number;
  check(dossier: Dossier, grace: number): Outcome;
}

export const quiet = (why: string): Outcome => ({ found: [], why });

export const notYet = (why: string, recheckAt: Time): Outcome => ({ found: [], why, recheckAt });

export const undecided = (why: string): Outcome => ({ found: [], why, undecided: [''] });

export function fire(disagreement: Disagreement, recheckAt?: Time): Outcome {
  return { found: [disagreement], recheckAt };
}

/** Fires once `since` is a grace period old, and until then asks to be run again. */
export function afterGrace(
  now: Time,
  since: Time,
  grace: number,
  build: () => Disagreement,
): Outcome {
  const due = since + grace;
  return now < due ? notYet('It is within its grace period.', due) : fire(build());
}
