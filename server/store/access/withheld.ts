// Some rules put into a finding's own words what they read from other objects: a child's name and
// state, a pod, another cluster. Whoever may not see that evidence gets words that hold none of it.
import { kindName } from '@/lib/model/kube';
import type { GroupKind } from '@/lib/model/kube';
import { POD_LOG } from '@/lib/model/verdict';
import type { Finding, Right, RuleId } from '@/lib/model/verdict';
import type { ProblemMemberRow } from '../database/tables';
import { findingOfRow, loadOpenFindings } from '../resources/rows';
import type { PlacedResource } from '../resources/rows';
import { wholeOf } from './view';
import type { View } from './view';

type Worded = Pick<Finding, 'rule' | 'summary' | 'command' | 'cause' | 'grounds'> & {
  evidence: { text: string; needs?: Right }[];
};

const PLAIN_SUMMARIES: Partial<Record<string, string>> = {
  'competing-controllers': 'Two controllers are reconciling it',
  'spec-not-applied': 'Reports ready, but what it owns does not match its spec',
  'unrecorded-outcome': 'Has not recorded the outcome of something that it owns',
  'starved-pool': 'Is short of ready members, and makes no more',
  'stale-failure': 'Reports a failure that seems to be over',
  'unhealthy-dependency': 'Reports ready, but something that it names or owns is not',
};

export const RULES_TELLING_OF_OTHERS = Object.keys(PLAIN_SUMMARIES);

const COMMAND_NAMES_OTHERS = [
  'spec-not-applied',
  'unrecorded-outcome',
  'competing-controllers',
  'error-logs',
  'unhealthy-dependency',
];

export function describeLack(right: Right): string {
  const what = right.kind === POD_LOG ? 'pods/log' : kindName(right);
  const inNamespace = right.namespace === '' ? '' : ` in ${right.namespace}`;
  const where = right.source === undefined ? inNamespace : ' in another cluster';
  return `Hidden: this needs the right to read ${what}${where}`;
}

/** By the grants alone, so that a link for outsiders is worded as its maker saw it. */
function lackedRight(view: View, source: string, { evidence }: Worded): Right | undefined {
  const rights = evidence.flatMap(({ needs }) => needs ?? []);
  return rights.find((right) => !view.covers({ ...right, source: right.source ?? source }));
}

export function withholdWording<F extends Worded>(view: View, source: string, finding: F): F {
  const lacked = lackedRight(view, source, finding);
  if (!lacked) return finding;
  const summary = PLAIN_SUMMARIES[finding.rule];
  const hidesCommand = COMMAND_NAMES_OTHERS.includes(finding.rule);
  return {
    ...finding,
    ...(summary && { summary, cause: undefined, grounds: undefined }),
    ...(hidesCommand && { command: `# ${describeLack(lacked)}` }),
  };
}

/** A pending finding has no evidence to say whom it tells of, so its own words take full access. */
export function withholdPending<Pending extends Pick<Finding, 'rule' | 'summary' | 'target'>>(
  view: View,
  pending: Pending[] | undefined,
): Pending[] | undefined {
  if (view.seesAllPlaces) return pending;
  return pending?.map((item) => {
    const summary = PLAIN_SUMMARIES[item.rule];
    return summary ? { ...item, summary, target: '' } : item;
  });
}

/** An owned object is shown only to those who may read it. */
export function visibleOwned<Owned extends { key: GroupKind & { namespace: string | null } }>(
  view: View,
  source: string,
  owned: Owned[] | undefined,
): Owned[] | undefined {
  return owned?.filter(({ key: { group, kind, namespace } }) =>
    view.allows(source, { group, kind, namespace: namespace ?? '' }),
  );
}

/**
 * What to call a problem in place of its own title, if that must be withheld. `findings` are those
 * of the resource that the title came from. Where they are not known, only full sight will do.
 */
export function plainTitle(
  view: View,
  source: string,
  rule: RuleId | null,
  findings: Worded[] | undefined,
): string | undefined {
  const maySee = findings
    ? findings.every((finding) => finding.rule !== rule || !lackedRight(view, source, finding))
    : view.covers(wholeOf(source));
  return rule && !maySee ? PLAIN_SUMMARIES[rule] : undefined;
}

/** `resources` are the members' own rows. */
export async function withholdTitles(
  view: View,
  members: ProblemMemberRow[],
  resources: PlacedResource[],
): Promise<ProblemMemberRow[]> {
  if (view.scope.everything) return members;
  const telling = members.filter(({ rule }) => RULES_TELLING_OF_OTHERS.includes(rule ?? ''));
  const open = await loadOpenFindings(
    view,
    telling.map((member) => member.resource_id),
  );
  const sources = new Map(resources.map(({ id, source }) => [id, source]));
  return members.map((member) => {
    const findings = open.get(member.resource_id)?.map(findingOfRow);
    const title = plainTitle(view, sources.get(member.resource_id) ?? '', member.rule, findings);
    return title ? { ...member, summary: title, title } : member;
  });
}
