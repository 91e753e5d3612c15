// Groups what one run has judged into problems, with the same functions that the dashboard's store uses.
import type { ProblemDetail, TreeRow } from '@/lib/api/problem';
import type { Resource } from '@/lib/api/resource';
import { groupBy } from '@/lib/model/group-by';
import { parseTime } from '@/lib/model/time';
import type { Time } from '@/lib/model/time';
import { findingKey, SEVERITIES } from '@/lib/model/verdict';
import type { Finding, Severity, Verdict } from '@/lib/model/verdict';
import { placeTroubles, precedence, titleOf } from '@/lib/problems/group';
import { blockerOf, labelOf, treeLines, treeOf } from '@/lib/problems/tree';
import type { TreeNode } from '@/lib/problems/tree';
import { troublesOf } from '@/lib/problems/trouble';
import type { Trouble } from '@/lib/problems/trouble';
import type { Judgement } from '../judgement';
import { excerpt, section } from './plain-text';

type Member = Trouble & { node: TreeNode & { resource: Resource } };

export interface GroupedProblem {
  title: string;
  severity: Severity;
  /** The nearest to the cause first. */
  members: Member[];
  tree: TreeRow[];
}

const worstOf = (members: Member[]): Severity =>
  SEVERITIES.find((level) => members.some(({ severity }) => severity === level)) ?? 'info';

type Known = Pick<Verdict, 'findings' | 'links' | 'owned'> & { source: string };

function knownOf({ clusters, restored = [] }: Judgement): Map<string, Known> {
  const all = [
    ...clusters.map(({ identity, engine }) => ({ identity, resources: engine.judged() })),
    ...restored,
  ];
  return new Map(
    all.flatMap(({ identity, resources }) =>
      resources.map(({ id, verdict }) => [id, { ...verdict, source: identity.key }] as const),
    ),
  );
}

/** A server's list has no references, so this joins only equal causes. `asServed` does the rest. */
function servedOf({ cluster, findings }: Resource): Known {
  const parsed = findings.map((finding): Finding => ({
    ...finding,
    since: Date.parse(finding.since),
    evidence: finding.evidence.map((item) => ({ ...item, at: Date.parse(item.at) })),
  }));
  return { source: cluster, findings: parsed, links: [] };
}

function membersOf(node: Member['node'], known: Known, at: Time): Member[] {
  const { id, reported, claim, findings, ...key } = node.resource;
  const muted = new Set(findings.filter(({ mutedBy }) => mutedBy).map(findingKey));
  const troubles = troublesOf({
    ...known,
    id,
    key: { ...key, namespace: key.namespace ?? '' },
    reported,
    claim: { ...claim, since: parseTime(claim.since) },
    findings: known.findings.filter((finding) => !muted.has(findingKey(finding))),
    stateSince: at,
  });
  return troubles.map((trouble) => ({ ...trouble, node }));
}

/** For each resource, those that it names and those that name it. */
function neighboursOf(nodes: TreeNode[]): (node: TreeNode) => TreeNode[] {
  const byId = new Map(nodes.map((node) => [node.resource.id, node]));
  const links = nodes.flatMap((node) => node.links.map(({ resourceId }) => ({ resourceId, node })));
  const naming = groupBy(links, ({ resourceId }) => resourceId);
  return (node) => [
    ...node.links.flatMap(({ resourceId }) => byId.get(resourceId ?? '') ?? []),
    ...(naming.get(node.resource.id) ?? []).map((link) => link.node),
  ];
}

function groupTroubles(judgement: Judgement, resources: Resource[]): GroupedProblem[] {
  const known = knownOf(judgement);
  const nodes: TreeNode[] = [];
  const troubles = resources.flatMap((resource) => {
    const { id, reported, findings, pending } = resource;
    const verdict = known.get(id) ?? servedOf(resource);
    const isHealthy = reported === 'ready' && findings.length === 0 && !pending?.length;
    const node = { resource, reported, isHealthy, links: verdict.links, owned: verdict.owned };
    nodes.push(node);
    return membersOf(node, verdict, judgement.at);
  });
  const neighbours = neighboursOf(nodes);
  const placed = [...placeTroubles(troubles)]
    .map(([member, { root, follows, depth }]) => ({
      member,
      root,
      follows,
      precedence: precedence(member, depth),
    }))
    .sort((a, b) => a.precedence - b.precedence);

  return [...groupBy(placed, ({ root }) => root.cause).values()].flatMap((all) => {
    const firsts = [...groupBy(all, ({ member }) => member.node).values()].flatMap(
      ([first]) => first ?? [],
    );
    const [lead] = firsts;
    if (!lead) return [];
    const affected = new Set<TreeNode>(firsts.map(({ member }) => member.node));
    const others = new Set([...affected].flatMap(neighbours).filter((node) => !affected.has(node)));
    const drawn = firsts.map(({ member, follows }) => ({
      ...member.node,
      trouble: {
        summary: member.summary,
        follows: follows?.resource,
        blocker: follows ? undefined : blockerOf(member),
      },
    }));
    const ranked = firsts.map(({ member: { node, rule, summary }, ...placement }) => ({
      name: labelOf(node.resource),
      rule,
      summary,
      precedence: placement.precedence,
    }));
    const members = all.map(({ member }) => member);
    return {
      title: titleOf(lead.member, ranked),
      severity: worstOf(members),
      members,
      tree: treeOf([...drawn, ...others]),
    };
  });
}

/** How many problems are asked of a server. */
export const MOST_SERVED = 100;

/** Joins the groups that a server holds to be one problem, under its title and its tree. */
function asServed(groups: GroupedProblem[], served: ProblemDetail[]): GroupedProblem[] {
  const places = served.flatMap((problem) =>
    problem.resources.flatMap(({ id, summary, closedAt }, rank) =>
      closedAt ? [] : { id, summary, rank, problem },
    ),
  );
  const byResource = groupBy(places, ({ id }) => id);
  const placeOf = ({ resource, summary }: Member): (typeof places)[number] | undefined => {
    const [only, ...others] = byResource.get(resource) ?? [];
    const exact = [only, ...others].find((place) => place?.summary === summary);
    // A problem lists a resource with one finding only. Its other findings are certainly part of
    // that problem if the resource is in no other.
    const isCertain = only && others.length === 0 && served.length < MOST_SERVED;
    return exact ?? (isCertain ? { ...only, rank: places.length } : undefined);
  };
  const rankOf = (member: Member): number => placeOf(member)?.rank ?? places.length;
  const problemOf = ({ members }: GroupedProblem): ProblemDetail | undefined =>
    members.map(placeOf).find(Boolean)?.problem;

  return [...groupBy(groups, problemOf)].flatMap(([problem, parts]) => {
    if (!problem) return parts;
    const members = parts.flatMap((part) => part.members).sort((a, b) => rankOf(a) - rankOf(b));
    return { title: problem.title, severity: worstOf(members), members, tree: problem.tree };
  });
}

/** `resources` are those of the judgement, with their mutes. */
export function groupProblems(judgement: Judgement, resources: Resource[]): GroupedProblem[] {
  const groups = groupTroubles(judgement, resources);
  return judgement.servedProblems ? asServed(groups, judgement.servedProblems) : groups;
}

/** Whether the tree tells more than a title and a list of names would. */
export function hasDepth(tree: TreeRow[]): boolean {
  return tree.some(({ type, depth }) => depth > 0 && type !== 'blocker' && type !== 'healthy');
}

export const treeText = (tree: TreeRow[]): string[] => treeLines(tree, (text) => excerpt(text));

export function problemSection({ title, tree }: Pick<GroupedProblem, 'title' | 'tree'>): string {
  return section(`Problem: ${excerpt(title)}`, treeText(tree));
}
