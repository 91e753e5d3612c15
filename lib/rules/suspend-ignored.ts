import { firstTime, lastTime, newestFirst, timesOf, toEvidence } from '@/lib/evidence/trace';
import type { Trace } from '@/lib/evidence/trace';
import type { Resumption } from '@/lib/evidence/past';
import { isController } from '@/lib/evidence/writes';
import { latest } from '@/lib/model/extremes';
import { displayName } from '@/lib/model/kube';
import { DAY, MINUTE } from '@/lib/model/time';
import type { Time } from '@/lib/model/time';
import type { Evidence } from '@/lib/model/verdict';
import { saysSuspended } from './activity';
import type { Dossier } from './dossier';
import { ONE_PASS } from './error-run';
import { getSelf } from './kubectl';
import { fire, quiet, undecided } from './rule';
import type { Outcome, Rule } from './rule';
import { onlyEndsAPass } from './success';

/** A pass that was under way at the suspension may finish. */
const PASS_IN_FLIGHT = 2 * MINUTE;

/** After this long without anyone suspending it again, the resumption is taken as accepted. */
const RESUMPTION_LIFETIME = DAY;

/** A suspended resource is still looked at, and its status kept. These words go further. */
const CHANGES_THINGS =
  /\b(creat|appl[yi]|submit|upgrad|install|delet|scal|restart|deploy|roll|patch|updat|trigger|configur|push|rotat|renew|provision|launch|drain|evict)(e|ed|ing|ted|ting)?\b/i;
const CHANGES_NOTHING = /status|condition|finalizer|metric|event|skip|paus|suspend|\bnot?\b/i;

/** For many kinds, a pause means stopping what runs, one member after another. */
const WINDS_DOWN =
  /\b(delet|drain|evict)\w* .{0,30}\b(pod|member|node|replica|worker)|\bscal\w+ .{0,60}\b(down|to 0|to zero)\b/i;
const WIND_DOWN = 15 * MINUTE;

const SKIPS = /^skipping/i;

const isWork = (trace: Trace): boolean =>
  (trace.meaning === 'work' || trace.meaning === 'success') && !trace.speaker?.owned;

function isDeed(dossier: Dossier, trace: Trace): boolean {
  if (!isWork(trace) || CHANGES_NOTHING.test(trace.text)) return false;
  return (
    CHANGES_THINGS.test(trace.text) ||
    (trace.meaning === 'success' && !onlyEndsAPass(dossier, trace))
  );
}

function deedsAfter(dossier: Dossier, from: Time): Evidence[] {
  const { facts, neighbourhood, self, traces } = dossier;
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
  const obeyed = timesOf(traces.filter((trace) => saysSuspended(trace) || SKIPS.test(trace.text)));
  const isObeyingPass = (at: Time): boolean =>
    obeyed.some((time) => Math.abs(time - at) <= ONE_PASS);
  for (const trace of traces.filter((candidate) => isDeed(dossier, candidate))) {
    const due = WINDS_DOWN.test(trace.text) ? from + WIND_DOWN : from;
    const at = trace.times.find((time) => time > due && !isObeyingPass(time));
    if (at !== undefined) deeds.push(toEvidence(trace, at));
  }
  return deeds.sort((a, b) => a.at - b.at);
}

function checkSuspended(dossier: Dossier, field: string, grace: number): Outcome {
  const { facts, past, traces, covered } = dossier;
  const write = facts.suspension?.write;
  const saidAt = latest(traces.filter(saysSuspended).map(firstTime));
  // A spec that was never edited has had its switch from the start.
  const fromBirth =
    facts.generation === 1 && field.startsWith('spec.') ? facts.createdAt : undefined;
  const suspendedAt =
    past.suspendedAt ?? write?.at ?? facts.status.claim.since ?? saidAt ?? fromBirth;
  if (suspendedAt === undefined) return quiet('Nothing says when it was suspended.');

  const deeds = deedsAfter(dossier, suspendedAt + PASS_IN_FLIGHT + grace);
  const [first] = deeds;
  if (!first) {
    const why = 'Nothing was done to it after it was suspended.';
    return covered.logs ? quiet(why) : undecided(why);
  }
  const setting = `${field} was set${write ? ` by ${write.manager}` : ''}`;
  return fire({
    summary: 'Is suspended, but its controller has gone on working on it',
    since: first.at,
    evidence: [{ source: 'history', at: suspendedAt, text: setting }, ...deeds.slice(0, 4)],
    command: getSelf(dossier, '--show-managed-fields'),
  });
}

/** With no history of the object: a controller wrote its spec just as the log stopped saying so. */
function inferResumption({ traces, facts }: Dossier): Resumption | undefined {
  const said = timesOf(traces.filter(saysSuspended));
  const lastSaid = said.at(-1);
  if (lastSaid === undefined) return undefined;
  const resumedAt = timesOf(traces.filter(isWork)).find((time) => time > lastSaid + ONE_PASS / 5);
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

function checkResumed(dossier: Dossier, resumption: Resumption): Outcome {
  const { field, at, by, suspendedAt, suspendedBy } = resumption;
  if (!resumption.byController || by.name === suspendedBy || resumption.timed) {
    return quiet('It was resumed by a person, by whoever suspended it, or as planned.');
  }
  const endsAt = at + RESUMPTION_LIFETIME;
  if (dossier.now >= endsAt) return quiet('It was resumed over a day ago.');

  const evidence: Evidence[] = [];
  if (suspendedAt !== undefined) {
    const text = `${field} was set${suspendedBy ? ` by ${suspendedBy}` : ''}`;
    evidence.push({ source: 'history', at: suspendedAt, text });
  }
  const [said] = newestFirst(dossier.traces.filter(saysSuspended));
  if (said) evidence.push(toEvidence(said));
  evidence.push({
    source: 'history',
    at,
    text: `${field} was undone by ${by.name} (writer ${by.certainty})`,
  });
  const work = dossier.traces.find((trace) => isWork(trace) && lastTime(trace) >= at);
  if (work) evidence.push(toEvidence(work));

  const summary = `Was suspended, but ${by.name} undid that, so it is being reconciled again`;
  return fire(
    { summary, since: at, evidence, command: getSelf(dossier, '--show-managed-fields') },
    endsAt,
  );
}

export const suspendIgnored: Rule = {
  id: 'suspend-ignored',
  severity: 'critical',
  grace: 0,
  check(dossier, grace) {
    const { facts, past } = dossier;
    if (facts.deletion) return quiet('It is being deleted.');
    if (facts.suspension) return checkSuspended(dossier, facts.suspension.field, grace);
    const hasHistory = past.editedAt !== undefined;
    const resumption = past.resumption ?? (hasHistory ? undefined : inferResumption(dossier));
    return resumption
      ? checkResumed(dossier, resumption)
      : quiet('It is not suspended, and no suspension was undone.');
  },
};
