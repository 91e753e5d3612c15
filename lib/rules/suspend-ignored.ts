import {
  firstTime,
  lastTime,
  newestFirst,
  timesOf,
  toEvidence,
} from '@/lib/evidence/message-series';
import type { Resumption } from '@/lib/evidence/past';
import { specWrittenAt } from '@/lib/evidence/facts';
import { isController, writerInWords } from '@/lib/evidence/writes';
import { latest } from '@/lib/model/extremes';
import { displayName } from '@/lib/model/kube';
import { DAY, HOUR, MINUTE } from '@/lib/model/time';
import type { Time } from '@/lib/model/time';
import type { Evidence } from '@/lib/model/verdict';
import { isWork, ONE_PASS, saysSuspended } from './activity';
import type { RuleContext } from './context';
import { getSelf } from './kubectl';
import { declared, fire, guessed, learned, quiet, undecided } from './rule';
import type { Outcome, Rule } from './rule';

/** A pass that was under way at the suspension may finish. */
const PASS_IN_FLIGHT = 2 * MINUTE;

/** After this long without anyone suspending it again, the resumption is taken as accepted. */
const RESUMPTION_LIFETIME = DAY;

/** A tool that corrects drift does so at its next pass. One that waits this long had another reason. */
const LONGEST_DRIFT = 12 * HOUR;

/** For many kinds, a pause means stopping what runs, one member after another. */
const WIND_DOWN = 15 * MINUTE;

function deedsAfter(context: RuleContext, from: Time): Evidence[] {
  const { facts, neighbourhood, self, messages } = context;
  const deeds: Evidence[] = [];
  const { lastRun } = facts.marks;
  if (lastRun && lastRun.at > from) {
    deeds.push({ source: 'status', at: lastRun.at, text: `${lastRun.field} records a run` });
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
  // Whoever last wrote the spec found the switch set, or set it.
  const byEdit = field.startsWith('spec.') ? specWrittenAt(facts) : undefined;
  const suspendedAt =
    past.suspendedAt ?? write?.at ?? facts.status.claim.since ?? saidAt ?? fromBirth ?? byEdit;
  if (suspendedAt === undefined) return quiet('Nothing says when it was suspended.');

  const deeds = deedsAfter(context, suspendedAt + PASS_IN_FLIGHT + grace);
  const [first] = deeds;
  if (!first) {
    const why = 'Nothing was done to it after it was suspended.';
    return covered.logs ? quiet(why) : undecided(why);
  }
  const setting = `${field} was set${write ? ` by ${write.manager}` : ''}`;
  // A schedule that never was active is often a template, from which people start runs themselves.
  const mayBeManual =
    suspendedAt <= (fromBirth ?? 0) + ONE_PASS && deeds.every(({ source }) => source !== 'log');
  return fire({
    summary: 'Is suspended, but its controller has gone on working on it',
    since: first.at,
    dueAt: first.at,
    evidence: [{ source: 'history', at: suspendedAt, text: setting }, ...deeds.slice(0, 4)],
    command: getSelf(context, '--show-managed-fields'),
    grounds: mayBeManual
      ? guessed('runs of something that was created suspended, which a person may have started')
      : learned(`what was done to it after ${field} was set`),
  });
}

/** With no history of the object: a controller wrote its spec just as the log stopped saying so. */
function inferResumption({ messages, facts }: RuleContext): Resumption | undefined {
  if (!messages.some(saysSuspended)) return undefined;
  const said = timesOf(messages.filter(saysSuspended));
  const lastSaid = said.at(-1) ?? 0;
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
  const { now } = context;
  const { field, at, by, suspendedAt, suspendedBy } = resumption;
  if (!resumption.byController || by.name === suspendedBy || resumption.timed) {
    return quiet('It was resumed by a person, by whoever suspended it, or as planned.');
  }
  if (resumption.isNewValue) return quiet('It was resumed by a change to what is applied to it.');
  const endsAt = at + RESUMPTION_LIFETIME;
  if (now >= endsAt) return quiet('It was resumed over a day ago.');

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
    text: `${field} was undone by ${writerInWords(by)}`,
  });
  const work = context.messages.find((series) => isWork(series) && lastTime(series) >= at);
  if (work) evidence.push(toEvidence(work, undefined, at));

  const stoodLong = at - (suspendedAt ?? at) > LONGEST_DRIFT;
  const hasChangedThings = deedsAfter(context, at).length > 0;
  return fire(
    {
      severity: hasChangedThings && now < at + HOUR ? undefined : 'warning',
      summary: `Was suspended, but ${by.name} undid that`,
      since: at,
      evidence,
      command: getSelf(context, '--show-managed-fields'),
      grounds: stoodLong
        ? guessed('the removal of a suspension that had stood for hours, which may have been meant')
        : declared('the writers in managedFields'),
    },
    now < at + HOUR ? at + HOUR : endsAt,
  );
}

export const suspendIgnored: Rule = {
  id: 'suspend-ignored',
  severity: 'critical',
  grace: 0,
  title: 'Work goes on despite a suspension, or a controller undid it',
  description: `The resource is suspended, but work on it went on more than 2 minutes after the suspension: a run was created, the time of its last run moved, or the log tells of changes. Stopping its members may take 15 minutes longer. If it was created suspended, runs alone are a hint, because people start them from such templates. That finding closes when the resource is resumed.

The rule also fires when a controller removed a suspension that somebody else had set. That is a warning, except in the first hour, when it is critical if the resource's controller has changed things since. It closes when the resource is suspended again, when a person edits its spec, or after a day.

These raise nothing: a person resuming it, a timed pause that ends, a removal by an unknown writer, and a switch that is set to a value that it did not have before the suspension, as when someone commits \`suspend: false\` to Git. The removal of a suspension that had stood for over 12 hours is only a hint.`,
  nextStep:
    'Do not count on the resource being left alone. If a controller undid the suspension, suspend it at its source, such as Git or a parent resource. If work goes on while it is suspended, only stopping its controller will stop that.',
  caveats: ['The switch pauses only part of the work by design.'],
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
