import { KEPT_LAPSES } from '@/lib/evidence/past';
import type { Lapse } from '@/lib/evidence/past';
import { formatDuration, HOUR, MINUTE, SECOND } from '@/lib/model/time';
import type { Time } from '@/lib/model/time';
import { kubectlGet } from './kubectl';
import { fire, learned, quiet } from './rule';
import type { Rule } from './rule';

const ROUND_TRIPS = 3;
const LONGEST_ROUTINE_PASS = MINUTE;
const RESTLESS_PACE = 20 * SECOND;

type RoundTrip = Lapse & { to: Time };

/** Whether its passes come too fast to be routine, and far faster than its spec asks for. */
function isRestless(lapses: Lapse[], interval = Infinity): boolean {
  const pace = ((lapses.at(-1)?.from ?? 0) - (lapses[0]?.from ?? 0)) / (lapses.length - 1);
  return lapses.length === KEPT_LAPSES && pace <= Math.min(RESTLESS_PACE, interval / 4);
}

function isRoundTrip(lapse: Lapse, lastRunAt: Time, shortest: number): lapse is RoundTrip {
  const { from, to, failed, isWait } = lapse;
  if (to === undefined || isWait) return false;
  // What records its runs, such as a scheduled backup, leaves ready for each of them.
  const isRun = lastRunAt >= from - LONGEST_ROUTINE_PASS;
  return failed || (!isRun && to - from >= shortest);
}

export const flapping: Rule = {
  id: 'flapping',
  severity: 'warning',
  grace: 0,
  title: 'It keeps leaving ready and coming back',
  description: `The resource left ready and came back three times within an hour, while its spec stood still. It is only a hint if it never failed. A pass of under a minute that does not fail, a wait for a dependency, and recorded runs that go well do not count. Short passes do count if the last twelve came, on average, 20 seconds apart or less. This needs history.

The finding closes when fewer than three round trips lie within the last hour, or when the spec changes.`,
  nextStep: 'Open the timeline, and look at what happens just before it leaves ready each time.',
  caveats: ['Routine passes of this kind take minutes, and show as progressing.'],
  dependsOn: [],
  explains: [],
  check(context) {
    const { past, now, facts } = context;
    if (!past.lapses) return quiet('It has not been seen to leave ready since its last edit.');
    const lastRunAt = facts.marks.lastRun?.at ?? 0;
    const shortest = isRestless(past.lapses, facts.timing.interval) ? 0 : LONGEST_ROUTINE_PASS;
    const trips = past.lapses
      .filter((lapse) => isRoundTrip(lapse, lastRunAt, shortest))
      .filter((trip) => trip.to + HOUR > now);
    const [first] = trips;
    if (!first || trips.length < ROUND_TRIPS) {
      return quiet(`It has not left ready and come back ${ROUND_TRIPS} times in an hour.`);
    }
    // The newest lapse that is kept may still be open.
    const times = trips.length >= KEPT_LAPSES - 1 ? `over ${KEPT_LAPSES - 2}` : trips.length;
    return fire(
      {
        severity: trips.some((trip) => trip.failed) ? undefined : 'info',
        summary: `Stopped being ready and recovered ${times} times in an hour, with its spec unchanged`,
        since: first.from,
        evidence: trips.slice(-5).map(({ from, to, claim, reason }) => ({
          source: 'history',
          at: from,
          text: `${claim}${reason ? ` (${reason})` : ''} for ${formatDuration(to - from)}`,
        })),
        command: kubectlGet(context, facts.key, '--watch'),
        grounds: learned('the revisions that were watched'),
      },
      first.to + HOUR,
    );
  },
};
