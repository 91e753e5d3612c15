// Some rules put what they read from other objects into a finding's summary: a child's name and
// state, a pod, another cluster. A reader who may not see that evidence gets a plain summary instead.
import type { ApiLane, Timeline } from '@/lib/api/resource';
import type { Writer } from '@/lib/model/history';
import { kindName } from '@/lib/model/kube';
import type { GroupKind } from '@/lib/model/kube';
import { AUDIT_LOG, POD_LOG, RULE_IDS } from '@/lib/model/verdict';
import type { Finding, Right, RuleId } from '@/lib/model/verdict';
import { wordSet } from '@/lib/model/words';
import { withheld } from '@/lib/redaction/values';
import type { ProblemMemberRow } from '../database/tables';
import { findingOfRow, loadOpenFindings } from '../resources/rows';
import type { PlacedResource } from '../resources/rows';
import { wholeOf } from './view';
import type { View } from './view';

type Worded = Pick<Finding, 'rule' | 'summary' | 'command' | 'cause' | 'grounds'> & {
  target?: string;
  evidence: { text: string; needs?: Right }[];
};

const PLAIN_SUMMARIES: Partial<Record<string, string>> = {
  'competing-controllers': 'Two controllers are reconciling it',
  'missing-reference': 'Something that it needs through another object does not exist',
  'spec-not-applied': 'Reports ready, but what it owns does not match its spec',
  'unrecorded-outcome': 'Has not recorded the outcome of something that it owns',
  'starved-pool': 'Is short of ready members, and makes no more',
  'stale-failure': 'Reports a failure that seems to be over',
  'unhealthy-dependency': 'Reports ready, but something that it names or owns is not',
};

/** These tell only of the resource and its controller. Any other rule, or a new one, is withheld. */
const TELLING_OF_ITSELF = wordSet(`
  conflicting-conditions controller-down error-logs false-success flapping overdue reverted-change
  silent-status stale-generation stuck-deletion stuck-progress suspend-ignored warning-events`);

function plainSummary(rule: RuleId): string | undefined {
  if (TELLING_OF_ITSELF.has(rule)) return undefined;
  return PLAIN_SUMMARIES[rule] ?? 'Other evidence disagrees with what it reports';
}

/** A missing object is nearly always one that the resource itself names, so that stays searchable. */
export const RULES_TELLING_OF_OTHERS = RULE_IDS.filter(
  (rule) => plainSummary(rule) && rule !== 'missing-reference',
);

export function describeLack(right: Right): string {
  const what = right.kind === POD_LOG ? 'pods/log' : kindName(right);
  const inNamespace = right.namespace === '' ? '' : ` in ${right.namespace}`;
  const where = right.source === undefined ? inNamespace : ' in another cluster';
  return `Hidden: this needs permission to read ${what}${where}`;
}

function lackedRight(view: View, source: string, { evidence }: Worded): Right | undefined {
  const rights = evidence.flatMap(({ needs }) => needs ?? []);
  return rights.find((right) => !view.allows(source, right));
}

export function withholdWording<F extends Worded>(view: View, source: string, finding: F): F {
  const lacked = lackedRight(view, source, finding);
  if (!lacked) return finding;
  const summary = plainSummary(finding.rule);
  // A command that searches a log names its pod or file.
  const searchesLog = finding.rule === 'error-logs' || finding.command.includes('grep -F');
  const hidesCommand = summary !== undefined || searchesLog;
  return {
    ...finding,
    ...(summary && { summary, cause: undefined, grounds: undefined }),
    ...(summary && finding.target && { target: withheld(finding.target) }),
    ...(hidesCommand && { command: `# ${describeLack(lacked)}` }),
  };
}

/** A pending finding has no evidence to say whom it tells of, so its own words take full access. */
export function withholdPending<Pending extends Pick<Finding, 'rule' | 'summary' | 'target'>>(
  view: View,
  pending: Pending[] | undefined,
): Pending[] | undefined {
  if (view.seesAllPlaces && (view.scope.everything || !view.scope.anonymous)) return pending;
  return pending?.map((item) => {
    const summary = RULES_TELLING_OF_OTHERS.includes(item.rule) && plainSummary(item.rule);
    return summary ? { ...item, summary, target: '' } : item;
  });
}

/** An audit log's writer is stored as `user (program)`. Without the right to it, the program is left. */
export function visibleWriter<Name extends string | null | undefined>(
  view: View,
  source: string,
  writer: Name,
): Name | string {
  const program = / \(([^()]*)\)$/.exec(writer ?? '')?.[1];
  return program === undefined || view.allows(source, AUDIT_LOG) ? writer : program;
}

export function withVisibleWriter<Revision extends { writer: Writer }>(
  view: View,
  source: string,
  revision: Revision,
): Revision {
  const name = visibleWriter(view, source, revision.writer.name);
  return { ...revision, writer: { ...revision.writer, name } };
}

export function withVisibleWriters(view: View, source: string, timeline: Timeline): Timeline {
  if (view.allows(source, AUDIT_LOG)) return timeline;
  const restrict = (lane: ApiLane): ApiLane => ({
    ...lane,
    spans: lane.spans.map((span) => ({
      ...span,
      writer: visibleWriter(view, source, span.writer),
    })),
  });
  return {
    ...timeline,
    conditions: timeline.conditions.map(restrict),
    lanes: timeline.lanes.map(restrict),
    revisions: timeline.revisions.map((revision) => withVisibleWriter(view, source, revision)),
  };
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
 * of the resource that the title came from. Where they are not known, the reader must see the whole source.
 */
export function plainTitle(
  view: View,
  source: string,
  rule: RuleId | null,
  findings: Worded[] | undefined,
): string | undefined {
  const maySee = findings
    ? findings.every((finding) => finding.rule !== rule || !lackedRight(view, source, finding))
    : !RULES_TELLING_OF_OTHERS.some((one) => one === rule) || view.allows(source, wholeOf(source));
  return rule && !maySee ? plainSummary(rule) : undefined;
}

/** `resources` are the members' own rows. */
export async function withholdTitles<Member extends Pick<ProblemMemberRow, 'rule' | 'resource_id'>>(
  view: View,
  members: Member[],
  resources: Pick<PlacedResource, 'id' | 'source'>[],
): Promise<Member[]> {
  if (view.scope.everything) return members;
  const telling = members.filter(({ rule }) => rule && plainSummary(rule));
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
