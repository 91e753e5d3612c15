import type { FrozenResource } from '@/lib/api/snapshots';
import { rangeText } from '@/lib/timeline/clock';
import type { Extent } from '@/lib/timeline/range';
import { percent } from '@/lib/timeline/scene';
import type { Row } from '@/lib/timeline/scene';
import type { View } from '@/lib/timeline/view';
import { stillScene } from '../report-scene';
import { html } from './markup';
import type { Markup } from './markup';

/** The file's width is not known, so this suits a small laptop. */
const PIXELS = 700;

const place = ({ left, width }: Extent): string => `left:${percent(left)};width:${percent(width)}`;

function laneRow({ lane, bars, caption }: Row): Markup {
  const isBar = lane.shape === 'stretches';
  const drawn = bars.map((bar) => {
    const classes = `${isBar ? 'bar' : 'mark'} ${bar.tone}`;
    const text = isBar && bar.text;
    return html`<div class="${classes}" style="${place(bar)}" title="${bar.text}">${text}</div>`;
  });
  const words =
    caption &&
    html`<div class="caption ${caption.tone}" style="${place(caption)}">${caption.text}</div>`;
  return html`<div class="lane">
    <span>${lane.label}</span>
    <div class="track">${words}${drawn}</div>
  </div>`;
}

function bands(name: string, extents: Extent[]): Markup {
  const drawn = extents.map((band) => html`<div class="${name}" style="${place(band)}"></div>`);
  return html`<div class="bands">${drawn}</div>`;
}

export function timelineSection(content: FrozenResource, view: View): Markup {
  const scene = stillScene(content, view, PIXELS);
  const ticks = scene.ticks
    .filter(({ left }, index) => left < 0.88 && (scene.ticks.length < 6 || index % 2 === 0))
    .map(({ left, label }) => html`<div class="tick" style="left:${percent(left)}">${label}</div>`);
  const cursor = scene.cursor === undefined ? [] : [{ left: scene.cursor, width: 0.002 }];
  return html`<section class="panel stack">
    <div>
      <h2>Timeline</h2>
      <small>${rangeText(scene.range, 'utc')}</small>
    </div>
    <div class="chart">
      ${bands('shade', scene.disagreements)}
      <div class="lane">
        <span></span>
        <div class="track">${ticks}</div>
      </div>
      ${scene.rows.map(laneRow)} ${bands('hatch', scene.unobserved)} ${bands('cursor', cursor)}
    </div>
    <small>Shaded: the status and the evidence disagree. Hatched: not observed.</small>
  </section>`;
}
