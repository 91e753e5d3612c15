import { KEPT_LAPSES } from '@/lib/evidence/past';
import type { Lapse } from '@/lib/evidence/past';
import { formatDuration, HOUR, MINUTE } from '@/lib/model/time';
import type { Time } from '@/lib/model/time';
import { kubectlGet } from './kubectl';
import { fire, notYet, quiet } from './rule';
import type { Rule } from './rule';

const ROUND_TRIPS = 3;
const LONGEST_ROUTINE_PASS = MINUTE;
const WAITS_FOR_ANOTHER = /dependenc/i;

type RoundTrip = Lapse & { to: Time };

function isRoundTrip(lapse: Lapse, lastRunAt: Time): lapse is RoundTrip {
  const { from, to, failed, reason = '' } = lapse;
  if (to === undefined || WAITS_FOR_ANOTHER.test(reason)) return false;
  // What records its runs, such as a scheduled backup, leaves ready for each of them.
  const isRun = lastRunAt >= from - LONGEST_ROUTINE_PASS;
  return failed || (!isRun && to - from >= LONGEST_ROUTINE_PASS);
}

export const flapping: Rule = {
  id: 'flapping',
  severity: 'warning',
  grace: 0,
  check(dossier, grace) {
    const { past, now, facts } = dossier;
    const lastRunAt = facts.marks.lastRun?.at ?? 0;
    const trips = (past.lapses ?? [])
      .filter((lapse) => isRoundTrip(lapse, lastRunAt))
      .filter((trip) => trip.to + HOUR > now);
    const [first] = trips;
    if (!first || trips.length < ROUND_TRIPS) {
      return quiet(`It has not left ready and come back ${ROUND_TRIPS} times in an hour.`);
    }
    if (now < first.from + grace)
      return notYet('It is within its grace period.', first.from + grace);
    // The newest lapse that is kept may still be open.
    const times = trips.length >= KEPT_LAPSES - 1 ? `over ${KEPT_LAPSES - 2}` : trips.length;
    return fire(
      {
        severity: trips.some((trip) => trip.failed) ? undefined : 'info',
        summary: `Left ready and came back ${times} times in an hour, with its spec unchanged`,
        since: first.from,
        evidence: trips.slice(-5).map(({ from, to, claim, reason }) => ({
          source: 'history',
          at: from,
          text: `${claim}${reason ? ` (${reason})` : ''} for ${formatDuration(to - from)}`,
        })),
        command: kubectlGet(dossier, facts.key, '--watch'),
      },
      first.to + HOUR,
    );
  },
};
