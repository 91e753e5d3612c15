import type { ReactNode } from 'react';

const STEP = 3;
const HEIGHT = 16;

/** One bar for each hour, as tall as the findings that were open in it. */
export function FindingHistory({ history }: { history: number[] }): ReactNode {
  const peak = Math.max(0, ...history);
  if (peak === 0) return null;
  const label = `Open findings over the last ${history.length} hours: at most ${peak}, and ${history.at(-1)} in the last hour`;
  return (
    <svg role="img" width={history.length * STEP} height={HEIGHT} className="shrink-0">
      <title>{label}</title>
      {history.map((count, hour) => {
        const height = count === 0 ? 1 : Math.max(3, Math.round((count / peak) * HEIGHT));
        return (
          <rect
            key={hour}
            x={hour * STEP}
            y={HEIGHT - height}
            width={STEP - 1}
            height={height}
            className={count === 0 ? 'fill-line-strong' : 'fill-warn-solid'}
          />
        );
      })}
    </svg>
  );
}
