/**
 * What is normal for a kind is learned from the resources of that kind in this cluster. Each resource
 * contributes a few traits, the engine counts them for each set of siblings, and `normsOf` turns the
 * counts into what the rules may rely on. Counting is what lets one change cost the same however many
 * siblings there are.
 */
import { groupBy } from '@/lib/model/group-by';
import type { GroupKind, ObjectKey } from '@/lib/model/kube';
import { HOUR, SECOND } from '@/lib/model/time';
import type { Time } from '@/lib/model/time';
import type { Reference } from '@/lib/references/reference';
import type { Facts } from './facts';

export interface SiblingNorms {
  /** There are enough of them for what they all lack to be no accident. */
  areMany: boolean;
  /** How many report a state. A status that holds only names and addresses does not count. */
  reporting: 'none' | 'some' | 'most';
  reportingOutlines: ReadonlySet<number>;
  areAnyReady: boolean;
  /** Some have finished, so the kind is meant to end. */
  areRuns: boolean;
  /** Roughly how long they took from creation to ready. */
  usualDuration?: number;
  /** Roughly the time between new runs, for the slowest of those that start runs. */
  slowestRunPace?: number;
  /** More than one of them starts runs. */
  areSeveralStartingRuns: boolean;
  /** The guessed references that lead to real objects, by `referenceTrait`. */
  resolvingFields: ReadonlySet<string>;
  /** For each outline, the objects that each one owns, and what follows its own name in theirs. */
  usualOutputs: ReadonlyMap<number, UsualOutput[]>;
  /** The spec fields whose value the status repeats once it is applied. */
  appliedFields: ReadonlySet<string>;
  /** At least one resource of the kind owns a single workload, with the replicas that it asks for. */
  areScalingOneWorkload: boolean;
}

export interface UsualOutput extends GroupKind {
  suffix: string;
}

/** What a resource cannot do without once it has it. Other children come and go by design. */
const LASTING_OUTPUTS = ['Secret', 'Deployment', 'StatefulSet', 'DaemonSet'];

interface Child {
  key: ObjectKey;
  createdAt?: Time;
  isResource: boolean;
  state?: { facts: Facts };
}

export interface Member {
  facts: Facts;
  children: readonly Child[];
  guesses: readonly { reference: Reference; isFound: boolean }[];
}

/** A later transition to ready is more likely a recovery than the end of its creation. */
const LONGEST_CREATION = 6 * HOUR;
const MANY = 3;

/** Lengths of time are counted in steps of about a fifth, so that near ones are one trait. */
const STEPS_PER_DOUBLING = 4;
const toStep = (length: number): number =>
  Math.round(STEPS_PER_DOUBLING * Math.log2(Math.max(1, length / SECOND)));
const fromStep = (step: number): number => Math.round(2 ** (step / STEPS_PER_DOUBLING)) * SECOND;

export const referenceTrait = ({ field, target }: Reference): string =>
  `${field.replace(/\[\d+\]/g, '[]')}>${target.kind}`;

function creationTook({ status, marks, createdAt, generation = 1 }: Facts): number | undefined {
  const hasArrived = status.finished ? status.state !== 'failed' : status.state === 'ready';
  if (!hasArrived || createdAt === undefined) return undefined;
  const readyAt = status.finished ? (status.claim.since ?? marks.movedAt) : status.claim.since;
  if (readyAt === undefined || (generation > 1 && !status.finished)) return undefined;
  const duration = readyAt - createdAt;
  return duration >= 0 && duration <= LONGEST_CREATION ? duration : undefined;
}

export interface RunSeries {
  kind: string;
  count: number;
  /** The longest time between one and the next. */
  pace: number;
  /** They come at one pace, as opposed to whenever there is work. */
  isSteady: boolean;
  since: Time;
  lastAt: Time;
}

/** The custom resources or Jobs that an owner makes one after another, each of which comes to an end. */
export function newRunsOf(children: readonly Child[]): RunSeries | undefined {
  const ended = children.filter(
    ({ key, isResource, state }) =>
      (isResource || key.kind === 'Job') && state?.facts.status.finished,
  );
  if (ended.length < 2) return undefined;
  const [runs = []] = [...groupBy(ended, ({ key }) => key.kind).values()].sort(
    (a, b) => b.length - a.length,
  );
  const dated = runs
    .map(({ key, createdAt = 0 }) => ({ key, createdAt }))
    .sort((a, b) => a.createdAt - b.createdAt);
  const [first, last] = [dated[0], dated.at(-1)];
  if (!first || !last || first.createdAt === last.createdAt) return undefined;
  const gaps = dated
    .slice(1)
    .map(({ createdAt }, index) => createdAt - (dated[index]?.createdAt ?? 0));
  const pace = gaps.reduce((a, b) => Math.max(a, b));
  // Only the last few are kept. Where they are numbered, the numbers tell how many came before.
  const [from, to] = [first, last].map(({ key }) => Number(/-(\d{1,6})$/.exec(key.name)?.[1]));
  const earlier = from && to === from + dated.length - 1 ? Math.min(from - 1, 100) : 0;
  const since = first.createdAt - earlier * pace;
  const isSteady = gaps.every((gap) => gap >= pace / 2);
  return {
    kind: last.key.kind,
    count: dated.length,
    pace,
    isSteady,
    since,
    lastAt: last.createdAt,
  };
}

/** Each trait is a word and, after a space, what it is about. */
export function traitsOf({ facts, children, guesses }: Member): string[] {
  const { status, outline, key, wanted } = facts;
  const traits = ['member'];
  // Some kinds write only their errors, so an error alone does not show that the others owe a state.
  const isNoReport = status.state === 'unknown' || status.state === 'failed';
  if (isNoReport ? status.hasLanes : status.hasStatus) {
    traits.push('reports', `outline ${outline}`);
  }
  // An unknown phase that ends in -ed, such as `Tempered`, shows that the resource has got somewhere.
  if (status.state === 'unknown' && /^(phase|state): \w+ed$/.test(status.claim.text))
    traits.push('rests');
  if (facts.saysDone || (status.finished && status.state !== 'failed')) traits.push('finished');
  const took = creationTook(facts);
  if (took !== undefined) traits.push(`took ${toStep(took)}`);
  const runs = newRunsOf(children);
  if (runs) traits.push('starts-runs', `pace ${toStep(runs.pace)}`);
  for (const { reference, isFound } of guesses) {
    const trait = referenceTrait(reference);
    traits.push(`${isFound ? 'resolves' : 'dangles'} ${trait}`);
    if (reference.target.group === key.group) traits.push(`related ${trait}`);
  }
  for (const { field, isApplied } of wanted) if (isApplied) traits.push(`applied ${field}`);
  // A single replica is the default, and so shows nothing of where the number came from.
  const scaled = children.flatMap(({ state }) => state?.facts.replicas ?? []);
  if (scaled.length === 1 && scaled[0] === facts.replicas && scaled[0] !== 1) traits.push('scales');
  if (status.state === 'ready' && !status.finished) {
    traits.push(`ready ${outline}`);
    for (const {
      key: { group, kind, name },
      isResource,
    } of children) {
      const trait = `output ${outline} ${group} ${kind} `;
      const isLasting = !isResource && LASTING_OUTPUTS.includes(kind) && name.startsWith(key.name);
      if (isLasting && !traits.some((known) => known.startsWith(trait))) {
        traits.push(trait + name.slice(key.name.length));
      }
    }
  }
  return [...new Set(traits)];
}

export function normsOf(counts: ReadonlyMap<string, number>): SiblingNorms {
  const count = (trait: string): number => counts.get(trait) ?? 0;
  const subjectsOf = (word: string): string[] =>
    [...counts.keys()].flatMap((trait) =>
      trait.startsWith(`${word} `) ? [trait.slice(word.length + 1)] : [],
    );
  const isMost = (part: number, whole: number): boolean => part >= 2 && part >= (2 / 3) * whole;
  const stepsOf = (word: string): number[] =>
    subjectsOf(word)
      .map(Number)
      .sort((a, b) => a - b);

  const durations = stepsOf('took');
  let untilMedian = durations.reduce((sum, step) => sum + count(`took ${step}`), 0) / 2;
  const median = durations.find((step) => (untilMedian -= count(`took ${step}`)) <= 0);
  const slowest = stepsOf('pace').at(-1);
  const reporting = isMost(count('reports'), count('member')) ? 'most' : 'some';
  const usualOutputs = new Map<number, UsualOutput[]>();
  for (const subject of subjectsOf('output').sort()) {
    const [outline = '', group = '', kind = '', suffix = ''] = subject.split(' ');
    if (!isMost(count(`output ${subject}`), count(`ready ${outline}`))) continue;
    const known = usualOutputs.get(Number(outline)) ?? [];
    usualOutputs.set(Number(outline), [...known, { group, kind, suffix }]);
  }
  // A field that seems to name a kind of the same API group is far less likely to do so by chance.
  const isReference = (field: string): boolean => {
    const [resolves, dangles] = [count(`resolves ${field}`), count(`dangles ${field}`)];
    return count(`related ${field}`) > 0
      ? resolves >= dangles
      : resolves >= Math.max(2, 3 * dangles);
  };
  return {
    areMany: count('member') >= MANY,
    reporting: count('reports') === 0 ? 'none' : reporting,
    reportingOutlines: new Set(subjectsOf('outline').map(Number)),
    areAnyReady: count('finished') + count('rests') > 0 || subjectsOf('ready').length > 0,
    areRuns: count('finished') > 0,
    usualDuration: median === undefined ? undefined : fromStep(median),
    slowestRunPace: slowest === undefined ? undefined : fromStep(slowest),
    areSeveralStartingRuns: count('starts-runs') > 1,
    resolvingFields: new Set(subjectsOf('resolves').filter(isReference)),
    usualOutputs,
    appliedFields: new Set(subjectsOf('applied')),
    areScalingOneWorkload: count('scales') > 0,
  };
}
