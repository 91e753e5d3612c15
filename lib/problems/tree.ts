// Draws a problem as a tree, from the top-level resources down to the cause. The tree is a flat list of
// rows with depths, so that a page and a terminal can both print it. Siblings that would look the same
// share a row, which keeps a problem of thousands of resources to a few lines.
import type { TreeRow } from '@/lib/api/problem';
import type { ResourceName } from '@/lib/api/resource';
import { groupBy } from '@/lib/model/group-by';
import { displayName } from '@/lib/model/kube';
import type { Link, OwnedObject, ReportedState } from '@/lib/model/verdict';
import { counted, formatCount, listed } from '@/lib/text/wording';
import type { Trouble } from './trouble';

/** An affected resource, or a neighbour of one. */
export interface TreeNode {
  resource: ResourceName;
  reported: ReportedState;
  /** It reports ready, and nothing disagrees. */
  isHealthy: boolean;
  links: Pick<Link, 'relation' | 'resourceId'>[];
  owned?: OwnedObject[];
  /** How many resources it stands for, where those like it were only counted. */
  count?: number;
  /** Set for the affected ones. */
  trouble?: { summary: string; follows?: string; blocker?: string };
}

const MOST_NAMED = 20;
const MOST_SIBLINGS = 12;
const MOST_OWNED = 4;

const idOf = ({ resource }: TreeNode): string => resource.id;

export function labelOf({ kind, namespace, name }: ResourceName): string {
  return displayName({ kind, namespace: namespace ?? '', name });
}

/** What stands at the foot of the tree, if that is no resource. A refusal is known only from its quote. */
export function blockerOf(
  { rule, isBlocked, quote, title }: Trouble,
  mayQuote = true,
): string | undefined {
  if (!isBlocked) return undefined;
  if (!quote || rule === 'controller-down') return title;
  return mayQuote ? quote.title : undefined;
}

/** By id, what each resource follows from, owns or names. */
function childrenOf(nodes: TreeNode[]): Map<string, Set<TreeNode>> {
  const byId = new Map(nodes.map((node) => [idOf(node), node]));
  const children = new Map(nodes.map((node) => [idOf(node), new Set<TreeNode>()]));
  for (const node of nodes) {
    const owners = node.links.filter(({ relation }) => relation === 'owner');
    const ownerIds = new Set(owners.map(({ resourceId }) => resourceId));
    for (const id of ownerIds) children.get(id ?? '')?.add(node);
    // An unaffected resource is above a problem only if it made one of its members.
    const named = node.links.filter(
      ({ relation, resourceId }) =>
        !ownerIds.has(resourceId) && (node.trouble !== undefined || relation === 'output'),
    );
    for (const id of [node.trouble?.follows, ...named.map(({ resourceId }) => resourceId)]) {
      const child = byId.get(id ?? '');
      if (child && child !== node) children.get(idOf(node))?.add(child);
    }
  }
  return children;
}

function rowOf(type: TreeRow['type'], depth: number, nodes: TreeNode[]): TreeRow {
  const resources = nodes.slice(0, MOST_NAMED).map(({ resource }) => resource);
  const [first] = resources;
  const isOneKind = nodes.every(({ resource }) => resource.kind === first?.kind);
  const count = nodes.reduce((sum, node) => sum + (node.count ?? 1), 0);
  const several = `${formatCount(count)} ${isOneKind ? `${first?.kind} ` : ''}resources`;
  const own = first && count === 1 ? labelOf(first) : several;
  const label = type === 'healthy' ? counted(count, 'healthy resource') : own;
  return { type, depth, label, resources, count };
}

const plainRow = (type: TreeRow['type'], depth: number, label: string): TreeRow => ({
  type,
  depth,
  label,
  resources: [],
  count: 1,
});

function ownedRows({ owned = [] }: TreeNode, depth: number): TreeRow[] {
  const isPod = ({ key }: OwnedObject): boolean => key.kind === 'Pod';
  const troubled = owned.filter(({ reported }) => reported !== 'ready');
  const [pods, workloads] = [troubled.filter(isPod), troubled.filter((one) => !isPod(one))];
  const row = ({ key, reported, says }: OwnedObject, at: number): TreeRow => ({
    ...plainRow('owned', at, displayName(key)),
    text: says,
    reported,
  });
  // Which workload a pod belongs to is not recorded, so it is certain only where there is one.
  const podDepth = depth + Number(workloads.length === 1);
  const firstFew = (all: OwnedObject[], noun: string, at: number): TreeRow[] => {
    const rows = all.slice(0, MOST_OWNED).map((one) => row(one, at));
    const count = all.length - rows.length;
    // A verdict keeps only the worst of what a resource owns, so the true count can be higher.
    const label = `At least ${counted(count, `more ${noun}`)}`;
    const rest = { ...plainRow('owned', at, label), text: 'Not ready' };
    return count > 0 ? [...rows, rest] : rows;
  };
  return [...firstFew(workloads, 'object', depth), ...firstFew(pods, 'pod', podDepth)];
}

/** `nodes` are in the order in which siblings are shown. `leftOut` counts the affected that have no node. */
export function treeOf(nodes: TreeNode[], leftOut = 0): TreeRow[] {
  const children = childrenOf(nodes);
  const below = (node: TreeNode): TreeNode[] => [...(children.get(idOf(node)) ?? [])];
  const affectedBelow = (node: TreeNode): TreeNode[] => below(node).filter((one) => one.trouble);
  const drawable = nodes.filter((node) => node.trouble ?? affectedBelow(node).length > 0);
  const seen = new Set<TreeNode>();
  const rows: TreeRow[] = [];

  const lookOf = (node: TreeNode): string => {
    const { resource, reported, trouble } = node;
    const under = affectedBelow(node).map(idOf);
    return JSON.stringify([resource.cluster, resource.kind, reported, trouble?.summary, under]);
  };
  const markSeen = (node: TreeNode): void => {
    if (seen.has(node)) return;
    seen.add(node);
    affectedBelow(node).forEach(markSeen);
  };

  function draw(siblings: TreeNode[], depth: number): void {
    const groups = [...groupBy(siblings, lookOf).values()];
    for (const group of groups.slice(0, MOST_SIBLINGS)) {
      const [first] = group;
      if (!first) continue;
      if (group.every((node) => seen.has(node))) {
        rows.push(rowOf('repeat', depth, group));
        continue;
      }
      for (const node of group) seen.add(node);
      const { trouble, reported } = first;
      const type = trouble ? 'affected' : 'parent';
      rows.push({ ...rowOf(type, depth, group), text: trouble?.summary, reported });
      draw(affectedBelow(first), depth + 1);
      if (trouble) rows.push(...ownedRows(first, depth + 1));
      if (trouble?.blocker) rows.push(plainRow('blocker', depth + 1, trouble.blocker));
      const healthy = new Set(group.flatMap(below).filter((one) => one.isHealthy && !one.trouble));
      if (healthy.size > 0) rows.push(rowOf('healthy', depth + 1, [...healthy]));
    }
    const others = groups.slice(MOST_SIBLINGS).flat();
    if (others.length > 0)
      rows.push({ ...rowOf('affected', depth, others), text: 'Also affected' });
    others.forEach(markSeen);
  }

  const isBelow = new Set(drawable.flatMap(affectedBelow));
  draw(
    drawable.filter((node) => !isBelow.has(node)),
    0,
  );
  // Resources that name each other in a circle have no top.
  for (const node of drawable) if (!seen.has(node)) draw([node], 0);
  if (leftOut > 0) {
    const row = plainRow('affected', 0, counted(leftOut, 'more resource'));
    rows.push({ ...row, count: leftOut, text: 'Also affected' });
  }
  return rows;
}

/** Each row with the lines that lead to it, as `tree` draws them. */
export function withBranches(rows: TreeRow[]): { row: TreeRow; branch: string }[] {
  // Going upwards, this holds for each depth whether a sibling is still to come.
  const continues: boolean[] = [];
  const drawn = rows.toReversed().map((row) => {
    const { depth } = row;
    const lines = Array.from({ length: depth }, (_, index) => {
      const goesOn = continues[index + 1] === true;
      if (index + 1 < depth) return goesOn ? '│  ' : '   ';
      return goesOn ? '├─ ' : '└─ ';
    });
    continues.length = depth;
    continues[depth] = true;
    return { row, branch: lines.join('') };
  });
  return drawn.reverse();
}

export function spansClusters(rows: TreeRow[]): boolean {
  return new Set(rows.flatMap(({ resources }) => resources.map(({ cluster }) => cluster))).size > 1;
}

/** Each row with its branch, its `name` and what is `said` of it, for the forms that have no links. */
export function treeInWords(
  rows: TreeRow[],
): { row: TreeRow; branch: string; name: string; said?: string }[] {
  const namesClusters = spansClusters(rows);
  return withBranches(rows).map(({ branch, row }) => {
    const { type, label, text, count, resources } = row;
    if (type === 'healthy' || !resources[0]) return { row, branch, name: label, said: text };
    const named = resources.slice(0, count > 3 ? 2 : 3).map(({ name }) => name);
    const rest = count > named.length ? [`${formatCount(count - named.length)} more`] : [];
    const members = count > 1 ? ` (${listed([...named, ...rest])})` : '';
    const where = namesClusters ? ` in ${resources[0].cluster}` : '';
    return {
      row,
      branch,
      name: label + members + where,
      said: type === 'repeat' ? 'see above' : text,
    };
  });
}

/** `clean` makes the cluster's text safe for where the lines are going. */
export function treeLines(rows: TreeRow[], clean: (text: string) => string): string[] {
  return treeInWords(rows).map(
    ({ branch, name, said }) => branch + clean(said ? `${name}: ${said}` : name),
  );
}
