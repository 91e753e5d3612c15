import type { CSSProperties, ReactNode } from 'react';
import { LIGHT } from '@/lib/share/palette';
import type { StillScene } from '@/lib/share/report-scene';
import type { Bar } from '@/lib/timeline/bars';
import type { Extent } from '@/lib/timeline/range';
import type { Row } from '@/lib/timeline/scene';
import { Line } from './picture-parts';

export const TRACK_PIXELS = 870;
const LABEL_PIXELS = 234;
const AXIS_PIXELS = 30;
const ROW_PIXELS = 42;
const BAR_PIXELS = 34;
const MOST_ROWS = 7;
const HATCH_PIXELS = 9;

function across({ left, width }: Extent, narrowest = 3): CSSProperties {
  const start = LABEL_PIXELS + left * TRACK_PIXELS;
  return { position: 'absolute', left: start, width: Math.max(narrowest, width * TRACK_PIXELS) };
}

/** A picture has room for few lanes: the verdict, then those with trouble, then those that moved. */
function mostTelling(rows: Row[]): Row[] {
  const interest = ({ lane, bars }: Row): number => {
    if (lane.kind === 'reported') return 4;
    if (bars.some(({ tone }) => tone === 'bad' || tone === 'warn')) return 3;
    if (lane.kind === 'generation' || lane.kind === 'revision') return 0;
    return Math.min(bars.length, 2);
  };
  const drawn = rows.filter(({ bars }) => bars.length > 0);
  const chosen = new Set(drawn.toSorted((a, b) => interest(b) - interest(a)).slice(0, MOST_ROWS));
  return drawn.filter((row) => chosen.has(row));
}

function StretchBar({ bar }: { bar: Bar }): ReactNode {
  const { fill, edge, text } = LIGHT.tones[bar.tone];
  const place = { ...across(bar), display: 'flex', height: BAR_PIXELS, alignItems: 'center' };
  if (bar.width * TRACK_PIXELS < 44) return <div style={{ ...place, background: edge }} />;
  return (
    <div style={{ ...place, background: fill, borderLeft: `3px solid ${edge}`, padding: '0 8px' }}>
      <Line text={bar.text} style={{ color: text, fontWeight: 600 }} />
    </div>
  );
}

function Caption({ bar }: { bar: Bar }): ReactNode {
  const maxWidth = bar.width * TRACK_PIXELS - 8;
  const look = { color: LIGHT.tones[bar.tone].text, fontWeight: 600, maxWidth };
  return (
    <div style={{ ...across(bar), display: 'flex', justifyContent: 'flex-end', paddingRight: 8 }}>
      <Line text={bar.text} style={look} />
    </div>
  );
}

/** With no words: what a log or an event says needs a right that a chat's readers may lack. */
function Mark({ bar }: { bar: Bar }): ReactNode {
  const background = LIGHT.tones[bar.tone].edge;
  return <div style={{ ...across(bar, 6), top: 9, height: 16, borderRadius: 3, background }} />;
}

function LaneRow({ row: { lane, bars, caption }, top }: { row: Row; top: number }): ReactNode {
  const Shape = lane.shape === 'stretches' ? StretchBar : Mark;
  return (
    <div
      style={{
        position: 'absolute',
        top,
        display: 'flex',
        height: BAR_PIXELS,
        alignItems: 'center',
      }}
    >
      <Line text={lane.label} style={{ width: LABEL_PIXELS - 14, color: LIGHT.muted }} />
      {caption && <Caption bar={caption} />}
      {bars.map((bar, index) => (
        <Shape key={index} bar={bar} />
      ))}
    </div>
  );
}

function Hatching({ band, height }: { band: Extent; height: number }): ReactNode {
  const width = Math.max(3, Math.round(band.width * TRACK_PIXELS));
  const strokes = Array.from({ length: (width + height) / HATCH_PIXELS }, (_, index) => {
    return `M${index * HATCH_PIXELS} 0l${-height} ${height}`;
  });
  return (
    <svg
      width={width}
      height={height}
      viewBox={`0 0 ${width} ${height}`}
      style={{ ...across(band), top: AXIS_PIXELS }}
    >
      <path d={strokes.join('')} stroke={LIGHT.hatch} />
    </svg>
  );
}

export function PictureTimeline({ scene }: { scene: StillScene }): ReactNode {
  const rows = mostTelling(scene.rows);
  const height = rows.length * ROW_PIXELS + 8;
  const band = { top: AXIS_PIXELS, height };
  const tick = {
    height: AXIS_PIXELS + height,
    borderLeft: `1px solid ${LIGHT.line}`,
    paddingLeft: 6,
  };
  return (
    <div
      style={{ position: 'relative', display: 'flex', height: AXIS_PIXELS + height, fontSize: 19 }}
    >
      {scene.ticks.map(({ time, left, label }) => (
        <Line
          key={time}
          text={left < 0.91 ? label : ''}
          style={{ ...across({ left, width: 0.1 }), ...tick, color: LIGHT.muted, fontSize: 17 }}
        />
      ))}
      {scene.disagreements.map((extent, index) => (
        <div
          key={index}
          style={{
            ...across(extent),
            ...band,
            background: LIGHT.shade,
            borderTop: `2px solid ${LIGHT.tones.bad.edge}`,
          }}
        />
      ))}
      {rows.map((row, index) => (
        <LaneRow key={row.lane.key} row={row} top={AXIS_PIXELS + 8 + index * ROW_PIXELS} />
      ))}
      {scene.unobserved.map((extent, index) => (
        <Hatching key={index} band={extent} height={height} />
      ))}
      {scene.cursor !== undefined && (
        <div
          style={{ ...across({ left: scene.cursor, width: 0 }), ...band, background: LIGHT.accent }}
        />
      )}
    </div>
  );
}
