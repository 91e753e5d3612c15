import { ChevronDown, Globe, RotateCcw, ZoomIn, ZoomOut } from 'lucide-react';
import { useId } from 'react';
import type { ReactNode } from 'react';
import { Button } from '@/components/ui/button';
import { Menu } from '@/components/ui/menu';
import { Panel } from '@/components/ui/panel';
import { usePreferences, useZone } from '@/components/ui/preferences';
import { DAY, HOUR, MINUTE } from '@/lib/model/time';
import type { Chart } from '@/lib/timeline/chart';
import { rangeText } from '@/lib/timeline/clock';
import { lastRange } from '@/lib/timeline/default-range';
import { zoomStep } from './axis-controls';
import type { AxisControls } from './axis-controls';
import { SHADE } from './backdrop';
import { Plot } from './plot';

const PRESETS = {
  'Last 15 minutes': 15 * MINUTE,
  'Last hour': HOUR,
  'Last 6 hours': 6 * HOUR,
  'Last day': DAY,
  'Last week': 7 * DAY,
};

function Toolbar({ axis }: { axis: AxisControls }): ReactNode {
  const { zone, prefer } = usePreferences();
  const presets = Object.entries(PRESETS).map(([label, length]) => {
    return { label, onSelect: () => axis.setRange(lastRange(length, axis.now)) };
  });
  const everything = { label: 'All history', onSelect: () => axis.setRange(axis.whole) };
  const look = { size: 'sm', variant: 'ghost' } as const;
  return (
    <div className="flex items-center gap-0.5">
      {axis.isPinned && (
        <Button
          {...look}
          icon={RotateCcw}
          title="This range is fixed. Go back to the one that follows the present."
          onClick={() => axis.setRange(undefined)}
        >
          Reset
        </Button>
      )}
      <Button
        {...look}
        icon={ZoomOut}
        aria-label="Zoom out"
        onClick={() => zoomStep(axis, 'out')}
      />
      <Button {...look} icon={ZoomIn} aria-label="Zoom in" onClick={() => zoomStep(axis, 'in')} />
      <Menu {...look} groups={[{ items: [...presets, everything] }]}>
        Range <ChevronDown aria-hidden className="size-3" />
      </Menu>
      <Button
        {...look}
        icon={Globe}
        title={zone === 'utc' ? 'Show local time' : 'Show UTC'}
        onClick={() => prefer('zone', zone === 'utc' ? 'local' : 'utc')}
      >
        {zone === 'utc' ? 'UTC' : 'Local time'}
      </Button>
    </div>
  );
}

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
  /** What is left out. */
  caveat?: string;
}

export function TimelinePanel({ plots, axis, caveat }: Props): ReactNode {
  const hintId = useId();
  const zone = useZone();
  return (
    <Panel
      title="Timeline"
      note={[rangeText(axis.range, zone), caveat].filter(Boolean).join(' · ')}
      actions={<Toolbar axis={axis} />}
    >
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
