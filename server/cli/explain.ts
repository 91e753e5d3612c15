import { displayName } from '@/lib/model/kube';
import { isCalled } from '@/lib/model/selection';
import { listed } from '@/lib/text/wording';
import { resolveConfig } from '@/server/config/config';
import { UserError } from '@/server/common/user-error';
import type { ClusterFlags, JudgingFlags } from '@/server/config/flags';
import { explainFromServer } from './ask-server';
import { explanationOf } from './explanation';
import { judgeOnce } from './judge-once';
import { plainText } from './scan-report/plain-text';
import { reportOf } from './scan-report/report';
import type { AtFlag, ServerFlags } from './options';

export type ExplainFlags = AtFlag & ClusterFlags & JudgingFlags & ServerFlags;

const SHOWN_WARNINGS = 10;

/** If something could not be read, the resource may be in it, so it is not said to be absent. */
function whyNotFound(wanted: string, others: string[], warnings: string[]): string[] {
  const hint = others.length > 0 ? [`Of that kind: ${listed(others)}.`] : [];
  if (warnings.length === 0) return [`no resource is called ${wanted}.`, ...hint];
  const shown = warnings.slice(0, SHOWN_WARNINGS);
  return [`${wanted} is not among what could be read.`, ...hint, ...shown];
}

export async function explain(wanted: string, paths: string[], flags: ExplainFlags): Promise<void> {
  const [kind, name, ...rest] = wanted.split('/');
  if (!kind || !name || rest.length > 0) {
    throw new UserError(
      `expected KIND/NAME, such as shovel/orders, and got "${plainText(wanted)}"`,
    );
  }
  if (flags.server) return explainFromServer(kind, name, paths, flags);
  const config = await resolveConfig(flags);
  const judgement = await judgeOnce(paths, { config, at: flags.at, localLogs: flags.localLogs });
  const { clusters, faults, warnings } = judgement;
  if (faults.length > 0) throw new UserError(faults.map(plainText).join('\n'));
  if (clusters.length === 0) {
    throw new UserError(
      'an export keeps verdicts, and not how they were reached; use scan or open',
    );
  }

  const ofKind = clusters.flatMap(({ engine }) =>
    engine.judged().flatMap((resource) => {
      const info = engine.kindOf(resource.key);
      return info && isCalled(kind, info) ? [{ engine, resource }] : [];
    }),
  );
  const problems = reportOf(judgement, [], []).problems();
  const explanations = ofKind
    .filter(({ resource }) => resource.key.name === name)
    .flatMap(({ engine, resource }) => {
      const context = engine.inspect(resource.id);
      const own = problems.filter(({ members }) =>
        members.some((one) => one.resource === resource.id),
      );
      return context ? [explanationOf(resource, context, config.settings.rules, own)] : [];
    });
  if (explanations.length > 0) return console.log(explanations.join('\n\n'));

  const others = ofKind.map(({ resource }) => displayName(resource.key));
  const lines = whyNotFound(wanted, others, warnings);
  throw new UserError(lines.map(plainText).join('\n  '));
}
