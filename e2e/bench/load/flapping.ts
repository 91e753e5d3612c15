import type { JsonObject } from '@/lib/model/json';
import { formatTime } from '@/lib/model/time';
import type { Bench } from '../bench';
import { upTo } from '../measure';
import { churn } from './churn';
import type { Write } from './churn';
import { widgetStatus } from './widgets';

const SECONDS = 10;
/** Half the writes of that time: each Widget is written twice, and ends as ready as it began. */
const WIDGETS = 500;

function rollingOut(message: string): JsonObject {
  const lastTransitionTime = formatTime(Date.now());
  const ready = { type: 'Ready', status: 'False', reason: 'Progressing', message };
  return { observedGeneration: 1, conditions: [{ ...ready, lastTransitionTime }] };
}

/** The indexes of the Widgets that `flap` writes. */
export function flappingWidgets(bench: Bench): number[] {
  return upTo(Math.min(bench.scaled(WIDGETS, 100), Math.floor(bench.widgets / 2))).map(
    (i) => 2 * i,
  );
}

/** Churn in which every write changes a state, and so every count and list. */
export async function flap(bench: Bench): Promise<Write[]> {
  const { length } = flappingWidgets(bench);
  const isRollingOut = (turn: number): boolean => Math.floor(turn / length) % 2 === 0;
  return churn(
    await bench.cluster(),
    bench.scaled(SECONDS, 2),
    (turn) => 2 * (turn % length),
    (index, message, turn) =>
      isRollingOut(turn) ? rollingOut(message) : widgetStatus(index, message),
  );
}
