import { useId } from 'react';
import type { ReactNode } from 'react';
import { Panel } from '@/components/ui/panel';
import { useZone } from '@/components/ui/preferences';
import type { Chart } from '@/lib/timeline/chart';
import { rangeText } from '@/lib/timeline/clock';
import type { AxisControls } from './axis-controls';
import { SHADE } from './backdrop';
import { Plot } from './plot';
import { Toolbar } from './toolbar';

function Legend({ hintId }: { hintId: string }): ReactNode {
  return (
    <div className="flex flex-wrap items-center gap-x-4 gap-y-1 border-t px-4 py-2 text-xs text-faint">
      <span className="flex items-center gap-1.5">
        <span className={`h-3 w-4 ${SHADE}`} /> Status and evidence disagree
      </span>
      <span className="flex items-center gap-1.5">
        <span className="h-3 w-4 border hatched" /> Not observed
      </span>
      <span id={hintId} className="lg:ml-auto pointer-coarse:hidden">
        Drag to pan · Ctrl+scroll or + − to zoom · ← → step through changes · Shift+← → pan
      </span>
      <span className="hidden pointer-coarse:inline">
        Tap to inspect · Drag to pan · Pinch to zoom
      </span>
    </div>
  );
}

interface Props {
  /** Several are drawn one above another, each under its cluster's name. */
  plots: { id: string; cluster: string; chart: Chart }[];
  axis: AxisControls;
}

export function TimelinePanel({ plots, axis }: Props): ReactNode {
  const hintId = useId();
  const zone = useZone();
  return (
    <Panel title="Timeline" note={rangeText(axis.range, zone)} actions={<Toolbar axis={axis} />}>
      <div className="divide-y">
        {plots.map(({ id, cluster, chart }) => (
          <div key={id} className="px-4 py-2">
            {plots.length > 1 && (
              <h3 className="truncate font-semibold sm:-mb-6 sm:max-w-36 lg:max-w-56">{cluster}</h3>
            )}
            <Plot chart={chart} axis={axis} label={`Timeline cursor, ${cluster}`} hintId={hintId} />
          </div>
        ))}
      </div>
      <Legend hintId={hintId} />
    </Panel>
  );
}
