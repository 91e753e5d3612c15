import { readFileSync } from 'node:fs';

const MIB = 1024 * 1024;

/** The growth that still counts as flat. */
const ALLOWED_GROWTH = 0.1;
const MEASURES = ['collector', 'web', 'resident'] as const;

type Measure = (typeof MEASURES)[number];

export interface Trend {
  measure: Measure;
  /** The median of each sixth of the run, in MiB. */
  sixths: number[];
  isFlat: boolean;
}

function medianMiB(bytes: number[]): number {
  const median = [...bytes].sort((a, b) => a - b)[Math.floor(bytes.length / 2)] ?? NaN;
  return Number((median / MIB).toFixed(1));
}

/** Compares the last sixth of a run with the second: the first is for warming up. */
export function readTrends(samplesFile: string): Trend[] {
  const lines = readFileSync(samplesFile, 'utf8').trim().split('\n');
  const samples = lines.map((line) => JSON.parse(line) as Partial<Record<Measure, number>>);
  return MEASURES.map((measure) => {
    const series = samples.flatMap((sample) => sample[measure] ?? []);
    const sixths = Array.from({ length: 6 }, (_, index) =>
      medianMiB(series.slice((series.length * index) / 6, (series.length * (index + 1)) / 6)),
    );
    const [, early = NaN, , , , late = NaN] = sixths;
    return { measure, sixths, isFlat: late <= early * (1 + ALLOWED_GROWTH) };
  });
}
