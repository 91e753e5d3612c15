import {
  firstTime,
  lastTime,
  newestFirst,
  timesOf,
  toEvidence,
} from '@/lib/evidence/message-series';
import type { Resumption } from '@/lib/evidence/past';
import { isController } from '@/lib/evidence/writes';
import { latest } from '@/lib/model/extremes';
import { displayName } from '@/lib/model/kube';
import { DAY, MINUTE } from '@/lib/model/time';
import type { Time } from '@/lib/model/time';
import type { Evidence } from '@/lib/model/verdict';
import { isWork, ONE_PASS, saysSuspended } from './activity';
import type { RuleContext } from './context';
import { getSelf } from './kubectl';
import { declared, fire, learned, quiet, undecided } from './rule';
import type { Outcome, Rule } from './rule';

/** A pass that was under way at the suspension may finish. */
const PASS_IN_FLIGHT = 2 * MINUTE;

/** After this long without anyone suspending it again, the resumption is taken as accepted. */
const RESUMPTION_LIFETIME = DAY;

/** For many kinds, a pause means stopping what runs, one member after another. */
const WIND_DOWN = 15 * MINUTE;

function deedsAfter(context: RuleContext, from: Time): Evidence[] {
  const { facts, neighbourhood, self, messages } = context;
  const deeds: Evidence[] = [];
  const { lastRun } = facts.marks;
  if (lastRun && lastRun.at > from) {
    deeds.push({ source: 'status', at: lastRun.at, text: `${lastRun.field} moved on` });
  }
  for (const { key, createdAt = 0, isResource } of neighbourhood.childrenOf(self)) {
    const isRun = isResource || key.kind === 'Job';
    if (isRun && createdAt > from) {
      deeds.push({ source: 'reference', at: createdAt, text: `It created ${displayName(key)}` });
    }
  }
  const obeyed = timesOf(
    messages.filter((series) => saysSuspended(series) || series.wording.skips),
  );
  const isObeyingPass = (at: Time): boolean =>
    obeyed.some((time) => Math.abs(time - at) <= ONE_PASS);
  for (const series of messages.filter((one) => isWork(one) && one.wording.changesThings)) {
    const due = series.wording.windsDown ? from + WIND_DOWN : from;
    const at = series.times.find((time) => time > due && !isObeyingPass(time));
    if (at !== undefined) deeds.push(toEvidence(series, at, at));
  }
  return deeds.sort((a, b) => a.at - b.at);
}

function checkSuspended(context: RuleContext, field: string, grace: number): Outcome {
  const { facts, past, messages, covered } = context;
  const write = facts.suspension?.write;
  const saidAt = latest(messages.filter(saysSuspended).map(firstTime));
  // A spec that was never edited has had its switch from the start.
  const fromBirth =
    facts.generation === 1 && field.startsWith('spec.') ? facts.createdAt : undefined;
  const suspendedAt =
    past.suspendedAt ?? write?.at ?? facts.status.claim.since ?? saidAt ?? fromBirth;
  if (suspendedAt === undefined) return quiet('Nothing says when it was suspended.');

  const deeds = deedsAfter(context, suspendedAt + PASS_IN_FLIGHT + grace);
  const [first] = deeds;
  if (!first) {
    const why = 'Nothing was done to it after it was suspended.';
    return covered.logs ? quiet(why) : undecided(why);
  }
  const setting = `${field} was set${write ? ` by ${write.manager}` : ''}`;
  return fire({
    summary: 'Is suspended, but its controller has gone on working on it',
    since: first.at,
    dueAt: first.at,
    evidence: [{ source: 'history', at: suspendedAt, text: setting }, ...deeds.slice(0, 4)],
    command: getSelf(context, '--show-managed-fields'),
    grounds: learned(`what was done to it after ${field} was set`),
  });
}

/** With no history of the object: a controller wrote its spec just as the log stopped saying so. */
function inferResumption({ messages, facts }: RuleContext): Resumption | undefined {
  const said = timesOf(messages.filter(saysSuspended));
  const lastSaid = said.at(-1);
  if (lastSaid === undefined) return undefined;
  const resumedAt = timesOf(messages.filter(isWork)).find((time) => time > lastSaid + ONE_PASS / 5);
  if (resumedAt === undefined) return undefined;

  const writes = facts.writes.filter(({ spec, at = 0 }) => spec && at >= (said[0] ?? 0) - ONE_PASS);
  const [write, ...others] = writes;
  if (write?.at === undefined || write.status || others.length > 0) return undefined;
  if (write.at < lastSaid - ONE_PASS || write.at > resumedAt + ONE_PASS) return undefined;
  return {
    field: 'Its suspension',
    at: write.at,
    by: { name: write.manager, certainty: 'inferred' },
    byController: isController(write.manager, facts.writes),
    timed: false,
  };
}

function checkResumed(context: RuleContext, resumption: Resumption): Outcome {
  const { field, at, by, suspendedAt, suspendedBy } = resumption;
  if (!resumption.byController || by.name === suspendedBy || resumption.timed) {
    return quiet('It was resumed by a person, by whoever suspended it, or as planned.');
  }
  const endsAt = at + RESUMPTION_LIFETIME;
  if (context.now >= endsAt) return quiet('It was resumed over a day ago.');

  const evidence: Evidence[] = [];
  if (suspendedAt !== undefined) {
    const text = `${field} was set${suspendedBy ? ` by ${suspendedBy}` : ''}`;
    evidence.push({ source: 'history', at: suspendedAt, text });
  }
  const [said] = newestFirst(context.messages.filter(saysSuspended));
  if (said) evidence.push(toEvidence(said, undefined, suspendedAt));
  evidence.push({
    source: 'history',
    at,
    text: `${field} was undone by ${by.name} (writer ${by.certainty})`,
  });
  const work = context.messages.find((series) => isWork(series) && lastTime(series) >= at);
  if (work) evidence.push(toEvidence(work, undefined, at));

  const summary = `Was suspended, but ${by.name} undid that, so it is being reconciled again`;
  const command = getSelf(context, '--show-managed-fields');
  const grounds = declared('the writers in managedFields');
  return fire({ summary, since: at, evidence, command, grounds }, endsAt);
}

export const suspendIgnored: Rule = {
  id: 'suspend-ignored',
  severity: 'critical',
  grace: 0,
  title: 'Work goes on despite a suspension, or a controller undid it',
  description: `The resource is suspended, but work on it went on more than 2 minutes after the suspension: a run was created, the time of its last run moved, or the log tells of changes. Stopping its members may take 15 minutes longer. That finding closes when the resource is resumed.

The rule also fires when a controller removed a suspension that somebody else had set. That finding closes when the resource is suspended again, when a person edits its spec, or after a day. A person resuming it, a timed pause that ends, and a removal by an unknown writer raise nothing.`,
  nextStep:
    'If a controller undid the suspension, also suspend whatever applies this resource, or make the change at its source.',
  caveats: [
    'The switch pauses only part of the work by design.',
    'A person resumed it through a tool whose field manager is named like a controller, such as a commit that was applied from Git.',
  ],
  dependsOn: ['logs'],
  explains: ['reverted-change'],
  check(context, grace) {
    const { facts, past } = context;
    if (facts.deletion) return quiet('It is being deleted.');
    if (facts.suspension) return checkSuspended(context, facts.suspension.field, grace);
    const hasHistory = past.editedAt !== undefined;
    const resumption = past.resumption ?? (hasHistory ? undefined : inferResumption(context));
    return resumption
      ? checkResumed(context, resumption)
      : quiet('It is not suspended, and no suspension was undone.');
  },
};
