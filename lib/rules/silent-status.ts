import { newestFirst, toEvidence } from '@/lib/evidence/trace';
import { kindName } from '@/lib/model/kube';
import { MINUTE } from '@/lib/model/time';
import { isLeftAlone } from './activity';
import { reportsNothing, whyStatusIsOwed } from './claim';
import { getSelf } from './kubectl';
import { afterGrace, quiet, undecided } from './rule';
import type { Rule } from './rule';

export const silentStatus: Rule = {
  id: 'silent-status',
  severity: 'warning',
  grace: 5 * MINUTE,
  check(dossier, grace) {
    const { facts, past, now, covered } = dossier;
    if (!reportsNothing(dossier)) return quiet('It has a status.');
    if (facts.status.disabled) return quiet('It is switched off.');
    const owed = whyStatusIsOwed(dossier);
    if (!owed) {
      const why = 'Nothing suggests that it should have a status.';
      return covered.logs && covered.events ? quiet(why) : undecided(why);
    }
    const since = past.statusLostAt ?? facts.createdAt;
    if (since === undefined) return quiet('Its age is not known.');
    if (isLeftAlone(dossier, since)) return quiet('Its controller says that it is suspended.');

    const wasLost = past.statusLostAt !== undefined;
    return afterGrace(now, since, grace, () => ({
      summary: wasLost ? 'Had a status, and lost it' : `Has no status, although ${owed}`,
      since,
      evidence: [
        {
          source: 'status',
          at: since,
          text: wasLost ? 'The status was removed' : 'Created, and no status since',
        },
        ...newestFirst(dossier.traces)
          .slice(0, 2)
          .map((trace) => toEvidence(trace)),
      ],
      command: getSelf(dossier),
      cause: {
        key: `silent ${kindName(facts.key)}`,
        title: `${facts.key.kind} resources are getting no status`,
      },
    }));
  },
};
