import { memo } from 'react';
import type { ReactNode } from 'react';
import { percent, placeOf } from '@/lib/timeline/scene';
import type { Scene } from '@/lib/timeline/scene';

export const SHADE = 'border-t-2 border-bad-solid bg-bad-solid/8';

/** A label this near the right edge, in pixels, would be cut off. */
const LABEL_ROOM = 52;

/** What runs across all lanes: the ticks, the shading, the hatching and the present. */
export const Backdrop = memo(function Backdrop(props: { scene: Scene; pixels: number }): ReactNode {
  const { ticks, disagreements, unobserved, present } = props.scene;
  return (
    <>
      {ticks.map(({ time, left, label }) => (
        <div
          key={time}
          className="absolute inset-y-0 border-l border-line/70 pl-1 text-2xs leading-6 whitespace-nowrap text-faint tabular-nums"
          style={{ left: percent(left) }}
        >
          {(1 - left) * props.pixels > LABEL_ROOM && label}
        </div>
      ))}
      {disagreements.map((band, index) => (
        <div
          key={index}
          data-band="disagreement"
          className={`absolute top-6 bottom-0 min-w-px ${SHADE}`}
          style={placeOf(band)}
        />
      ))}
      {unobserved.map((band, index) => (
        <div
          key={index}
          data-band="unobserved"
          className="absolute top-6 bottom-0 z-2 min-w-px hatched opacity-60"
          style={placeOf(band)}
        />
      ))}
      {present >= 0 && present <= 1 && (
        <div
          className="absolute top-6 bottom-0 border-l border-dashed border-faint"
          style={{ left: percent(present) }}
        />
      )}
    </>
  );
});
