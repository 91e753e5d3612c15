import { timesOf, toEvidence } from '@/lib/evidence/trace';
import { latest } from '@/lib/model/extremes';
import { displayName } from '@/lib/model/kube';
import { MINUTE } from '@/lib/model/time';
import type { Time } from '@/lib/model/time';
import { rightToRead } from '@/lib/model/verdict';
import type { Evidence } from '@/lib/model/verdict';
import { claimEvidence, reports } from './claim';
import type { Dossier, Neighbour } from './dossier';
import { getSelf } from './kubectl';
import { afterGrace, quiet, undecided } from './rule';
import type { Rule } from './rule';
import { isOfAPart, onlyEndsAPass, successesOf } from './success';

/** A sign that the failure is over. `what` completes "…, but". */
interface Relief {
  what: string;
  evidence: Evidence;
}

/** The API server's own wording, which controllers pass on: `secrets "db" not found`. */
const NOT_FOUND =
  /([A-Za-z]+)(?:\.[\w.-]+)? \\?["']?(?:[\w.-]+\/)?([\w.-]+)\\?["']? (?:is |was )?(?:not found|does not exist)/;
const FAILED_PASS = /Sync(ed=False|Failed|Error)/;
const ABSENT = /not found|does not exist|missing/i;
const UNREADY = /not (yet )?(ready|available|healthy)|unavailable|unhealthy|unready/i;

function succeededSince(dossier: Dossier, quietFrom: Time, hadErrors: boolean): Relief | undefined {
  // The end of a pass is news only from a controller whose passes used to end in errors.
  const { text, reason = '' } = dossier.facts.status.claim;
  const blamesAPass = hadErrors || FAILED_PASS.test(`${text} ${reason}`);
  const telling = successesOf(dossier).filter(
    (trace) => (blamesAPass || !onlyEndsAPass(dossier, trace)) && !isOfAPart(dossier, trace),
  );
  for (const trace of telling) {
    const at = trace.times.find((time) => time > quietFrom);
    if (at !== undefined) {
      return { what: 'its controller has succeeded since', evidence: toEvidence(trace, at) };
    }
  }
  return undefined;
}

/** "Missing storage secret" and "the secret was not found" name a kind and no object. */
function lacksKind(message: string, kind: string): boolean {
  const words = message.toLowerCase();
  if (/["']|\b(key|field|in|from)\b/.test(words)) return false;
  const lacked =
    /^missing (?:\w+ ){0,3}(\w+)\.?$/.exec(words) ??
    /(\w+) (?:is |was )?(?:not found|missing|does not exist)\.?$/.exec(words);
  return lacked?.[1] === kind.toLowerCase();
}

function blamedIn(dossier: Dossier, message: string): Neighbour[] {
  const { references, neighbourhood, facts } = dossier;
  const [, kind, name] = NOT_FOUND.exec(message) ?? [];
  const words = new Set(message.split(/[^\w.-]+/));
  const lower = message.toLowerCase();
  const byName = references.filter((reference) =>
    name && /["']/.test(message)
      ? reference.target.name === name
      : words.has(reference.target.name),
  );
  const byKind = references.filter(
    ({ target }) =>
      lacksKind(message, target.kind) ||
      (!name && lower.startsWith(`${target.kind.toLowerCase()} `)),
  );
  const named = byName.length > 0 ? byName : byKind;
  if (named.length > 0) {
    const whole = named.flatMap((reference) =>
      reference.presence === 'present' && reference.missingKeys.length === 0
        ? [reference.found]
        : [],
    );
    return whole.length === named.length ? whole : [];
  }
  const found = kind && name ? neighbourhood.find(kind, facts.key.namespace, name) : undefined;
  if (found) return [found];
  // A child is often named after its owner, so its kind must be there too.
  const isNamed = ({ key }: Neighbour): boolean =>
    words.has(key.name) && lower.includes(key.kind.toLowerCase());
  return ABSENT.test(message) ? [] : neighbourhood.childrenOf(dossier.self).filter(isNamed);
}

function blameHasGone(dossier: Dossier, quietFrom: Time): Relief | undefined {
  const { message = '' } = dossier.facts.status.claim;
  const wasAbsent = ABSENT.test(message);
  if (!wasAbsent && !UNREADY.test(message)) return undefined;

  for (const { key, createdAt, state } of blamedIn(dossier, message)) {
    const readySince =
      state?.facts.status.state === 'ready' ? state.facts.status.claim.since : undefined;
    const at = wasAbsent ? createdAt : readySince;
    if (at === undefined || at <= quietFrom) continue;
    const text = `${displayName(key)} ${wasAbsent ? 'was created' : 'became ready'}`;
    return {
      what: `${displayName(key)}, which it blames, ${wasAbsent ? 'exists' : 'is ready'} now`,
      evidence: { source: 'reference', at, text, needs: rightToRead(key) },
    };
  }
  return undefined;
}

function outputCameSince(dossier: Dossier, quietFrom: Time): Relief | undefined {
  const { references, neighbourhood, self } = dossier;
  const promised = references.flatMap((reference) =>
    reference.role === 'output' && reference.presence === 'present' ? [reference.found] : [],
  );
  // Where a Secret is all that it owns, that is what it is for.
  const owned = neighbourhood.childrenOf(self);
  const outputs = owned.every(({ key }) => key.kind === 'Secret')
    ? [...promised, ...owned]
    : promised;
  const made = outputs.find(({ createdAt = 0 }) => createdAt > quietFrom);
  if (made?.createdAt === undefined) return undefined;
  const name = displayName(made.key);
  return {
    what: `its output ${name} has been made since`,
    evidence: {
      source: 'reference',
      at: made.createdAt,
      text: `${name} was created`,
      needs: rightToRead(made.key),
    },
  };
}

export const staleFailure: Rule = {
  id: 'stale-failure',
  severity: 'warning',
  grace: 20 * MINUTE,
  check(dossier, grace) {
    const { facts, past, now, traces, covered } = dossier;
    if (facts.status.state !== 'failed') return quiet('It does not report failed.');
    if (facts.status.finished) return quiet('It is a finished run, whose failure is final.');
    if (past.stateSince === undefined) return quiet('Nothing says when it failed.');

    const lastError = timesOf(traces.filter((trace) => trace.meaning === 'error')).at(-1);
    const failedAt = latest([past.stateSince, facts.status.claim.since, lastError]) ?? now;
    const relief =
      blameHasGone(dossier, failedAt) ??
      succeededSince(dossier, failedAt + MINUTE, lastError !== undefined) ??
      (covered.logs ? outputCameSince(dossier, failedAt + MINUTE) : undefined);
    if (!relief) {
      const why = 'Nothing shows that its failure is over.';
      // After a restart, the errors that gave meaning to a pass's success are out of reach.
      const isUnseen =
        lastError === undefined && (!covered.logs || successesOf(dossier).length > 0);
      return isUnseen ? undecided(why) : quiet(why);
    }
    const since = relief.evidence.at;
    return afterGrace(now, since, grace, () => ({
      summary: `${reports(dossier)}, but ${relief.what}`,
      since,
      evidence: [claimEvidence(dossier), relief.evidence],
      command: getSelf(dossier),
    }));
  },
};
