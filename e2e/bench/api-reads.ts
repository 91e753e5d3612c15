import { setTimeout as sleep } from 'node:timers/promises';
import type { Launch } from './launch';
import { nameOf } from './load/widgets';
import { millisecondsOf, percentile } from './measure';
import type { Figure } from './report';

const TARGET = 50;
/** Without it, the reads would take a whole core from the work beside them. */
const PAUSE = 25;

let roundsSoFar = 0;

/**
 * The lists, filters and timeline that the pages ask for, as paths under /api/v1. The store keeps
 * the results of searches, so `N` stands for a number that differs from round to round.
 */
export async function usualReads(crosscheck: Launch): Promise<string[]> {
  const lists = [
    ...['worst', 'name', 'kind', 'namespace', 'changed'].map((sort) => `sort=${sort}`),
    `offset=${Math.floor((await crosscheck.count()) / 2000)}N`,
    'kind=Widget',
    'namespace=team-49',
    'state=failed',
    'rule=missing-reference',
    'labels=app%3Dapp-N',
    'labels=tier%3Dweb,!unset-N',
    'q=get-1N',
    'q=widget',
  ];
  const resource = `resources/${await crosscheck.idOf(nameOf(0))}`;
  const others = ['inbox', 'kinds', 'findings', resource, `${resource}/timeline`];
  return [...lists.map((query) => `resources?${query}`), ...others];
}

/** Asks for each path in turn, round after round. Returns the milliseconds of each answer, by path. */
export async function timeReads(
  crosscheck: Launch,
  paths: string[],
  goesOn: (rounds: number) => boolean,
): Promise<Map<string, number[]>> {
  const times = new Map(paths.map((path): [string, number[]] => [path, []]));
  for (let rounds = 0; rounds === 0 || goesOn(rounds); rounds += 1) {
    const number = String(100 + (roundsSoFar++ % 900));
    for (const [path, ofPath] of times) {
      const asked = path.replace(/(?<=\?.*)N$/, number);
      ofPath.push(await millisecondsOf(() => crosscheck.process.get(asked)));
      await sleep(PAUSE);
    }
  }
  return times;
}

export async function timeReadsDuring(
  crosscheck: Launch,
  paths: string[],
  work: Promise<unknown>,
): Promise<Map<string, number[]>> {
  let isDone = false;
  const [times] = await Promise.all([
    timeReads(crosscheck, paths, () => !isDone),
    work.finally(() => (isDone = true)),
  ]);
  return times;
}

/** The 95th percentile of all answers, and the path that is slowest by its own. */
export function readFigures(when: string, times: Map<string, number[]>): Figure[] {
  const all = percentile([...times.values()].flat(), 95);
  const byPath = [...times].map(([path, ofPath]) => ({ path, value: percentile(ofPath, 95) }));
  const slowest = byPath.reduce((worst, each) => (each.value > worst.value ? each : worst));
  return [
    { work: `API ${when}, p95`, value: all, unit: 'ms', atMost: TARGET },
    { work: `the slowest of those, \`${slowest.path}\`, p95`, value: slowest.value, unit: 'ms' },
  ];
}
