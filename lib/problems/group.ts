// A problem is one cause with all that follows from it. Each trouble follows at most one other, so a
// resource with two broken dependencies does not join their problems into one. Following those steps
// down ends at a root, and troubles whose roots have the same cause are one problem.
//
// Where a trouble is placed depends only on what it can reach. The store relies on that to place again
// only the troubles that a change can have moved.
import { RULE_IDS, SEVERITIES } from '@/lib/model/verdict';
import type { RuleId } from '@/lib/model/verdict';
import type { Trouble } from './trouble';

export interface Placement<T> {
  root: T;
  /** Absent for a root, and for a trouble that has the root's own cause. */
  follows?: T;
  /** How many steps it is from the cause. */
  depth: number;
}

const compareText = (a: string, b: string): number => Number(a > b) - Number(a < b);

/** The worst and oldest first. No two are equal, so the order of the input never matters. */
const compareTroubles = (a: Trouble, b: Trouble): number =>
  SEVERITIES.indexOf(a.severity) - SEVERITIES.indexOf(b.severity) ||
  a.since - b.since ||
  compareText(`${a.resource} ${a.key}`, `${b.resource} ${b.key}`);

function indexBy<T extends Trouble>(troubles: T[], side: 'offers' | 'seeks'): Map<string, T[]> {
  const index = new Map<string, T[]>();
  for (const trouble of troubles) {
    for (const name of trouble[side]) {
      const found = index.get(name) ?? [];
      found.push(trouble);
      index.set(name, found);
    }
  }
  return index;
}

/** How many waits lie between each trouble and one that is no wait. A wait that leads to none is absent. */
function distances<T extends Trouble>(troubles: T[]): Map<T, number> {
  const waits = troubles.filter(({ isWait }) => isWait);
  const waitingFor = indexBy(waits, 'seeks');
  const found = new Map(troubles.filter(({ isWait }) => !isWait).map((one) => [one, 0]));
  // A Map's iterator also visits what is added on the way, which makes this a breadth-first search.
  for (const [trouble, distance] of found) {
    for (const name of trouble.offers) {
      for (const wait of waitingFor.get(name) ?? []) {
        if (!found.has(wait) && wait.resource !== trouble.resource) found.set(wait, distance + 1);
      }
      waitingFor.delete(name);
    }
  }
  return found;
}

/** Says which problem each trouble is part of. A wait that is part of none is left out. */
export function placeTroubles<T extends Trouble>(troubles: T[]): Map<T, Placement<T>> {
  const distance = distances(troubles);
  const nearestFirst = (a: T, b: T): number => (distance.get(a) ?? 0) - (distance.get(b) ?? 0);
  const live = [...distance.keys()].sort((a, b) => nearestFirst(a, b) || compareTroubles(a, b));
  const offering = indexBy(live, 'offers');
  const nextOf = ({ seeks, resource }: T): T | undefined =>
    seeks
      .flatMap((name) => offering.get(name)?.find((other) => other.resource !== resource) ?? [])
      .sort(nearestFirst)[0];

  const placed = new Map<T, Placement<T>>();
  const walk = (start: T): void => {
    const path = new Set<T>();
    let at: T | undefined = start;
    for (; at && !placed.has(at) && !path.has(at); at = nextOf(at)) path.add(at);
    const steps = [...path];
    if (at && path.has(at)) {
      // Troubles that blame each other in a circle: the worst and oldest is taken as the cause.
      const circle = steps.slice(steps.indexOf(at)).filter(({ isWait }) => !isWait);
      const [root = at] = circle.sort(compareTroubles);
      placed.set(root, { root, depth: 0 });
      return walk(start);
    }
    for (const trouble of steps.reverse()) {
      const below = at && placed.get(at);
      const root = below?.root ?? trouble;
      const isBeside = trouble.isBlocked && trouble.cause === root.cause;
      const step = below && !isBeside ? { follows: at, depth: below.depth + 1 } : { depth: 0 };
      placed.set(trouble, { root, ...step });
      at = trouble;
    }
  };
  for (const trouble of live) walk(trouble);
  return placed;
}

const STEP = 100;
const depthOf = (member: Ranked): number => Math.floor(member.precedence / STEP);

/** Orders the troubles of a problem. The first that a reader may see gives the problem its title. */
export function precedence({ rule, isWait }: Trouble, depth: number): number {
  return depth * STEP + (rule ? RULE_IDS.indexOf(rule) : RULE_IDS.length + Number(isWait));
}

type Worded = Pick<Trouble, 'summary' | 'title' | 'quote'>;

/** Makes a summary stand alone: "Reports Ready, but …" becomes "Shovel shop/orders reports Ready, but …". */
export function naming(name: string, sentence: string): string {
  if (!/^(Reports|Has|Is|Was|Waits|Left)\b/.test(sentence)) return sentence;
  return `${name} ${sentence.charAt(0).toLowerCase()}${sentence.slice(1)}`;
}

/** One resource of a problem, by its trouble that is nearest to the cause. */
export interface Ranked extends Pick<Trouble, 'rule' | 'summary'> {
  name: string;
  precedence: number;
}

/** Stuck members sound harmless until one knows that their pool is short, so a title says that first. */
export const HARM: RuleId = 'starved-pool';

/**
 * `members` are the problem's first resources, and any that show its `HARM`. The words are those of the
 * very first. Leave out the quote for a reader who may not see it.
 */
export function titleOf({ summary, title, quote }: Worded, members: Ranked[]): string {
  const [lead, next] = members;
  const isLoneCause = lead && next && depthOf(next) > depthOf(lead);
  const shared = isLoneCause ? naming(lead.name, title) : title;
  const plain = next ? shared : summary;
  const cause = quote?.title ?? (quote ? `${plain}: ${quote.text}` : plain);
  const pool = members.find((member) => member !== lead && member.rule === HARM);
  // After its colon, the pool's summary only blames the members.
  return pool ? `${naming(pool.name, pool.summary.replace(/:.*/, ''))}. ${cause}` : cause;
}
