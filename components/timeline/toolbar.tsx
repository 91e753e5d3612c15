import { ChevronDown, Globe, RotateCcw, ZoomIn, ZoomOut } from 'lucide-react';
import type { ReactNode } from 'react';
import { Button } from '@/components/ui/button';
import { Menu } from '@/components/ui/menu';
import { usePreferences } from '@/components/ui/preferences';
import { DAY, HOUR, MINUTE } from '@/lib/model/time';
import { lastRange } from '@/lib/timeline/default-range';
import type { AxisControls } from './axis-controls';
import { zoomStep } from './keyboard';

const PRESETS = {
  'Last 15 minutes': 15 * MINUTE,
  'Last hour': HOUR,
  'Last 6 hours': 6 * HOUR,
  'Last day': DAY,
  'Last week': 7 * DAY,
};

export function Toolbar({ axis }: { axis: AxisControls }): ReactNode {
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
