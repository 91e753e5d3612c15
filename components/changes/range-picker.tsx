import clsx from 'clsx';
import type { ReactNode } from 'react';
import { useView } from '@/components/filters/use-view';
import { useZone } from '@/components/ui/preferences';
import { formatTime } from '@/lib/model/time';
import { parseWallClock, wallClock } from '@/lib/text/clock-time';

const PRESETS = ['15m', '1h', '6h', '24h', '7d', undefined];

function Bound({ name, label }: { name: 'from' | 'to'; label: string }): ReactNode {
  const zone = useZone();
  const [{ [name]: value }, changeView] = useView();
  const shown = value ? wallClock(Date.parse(value), zone).slice(0, 16) : '';

  function apply(text: string): void {
    if (text === shown) return;
    const time = parseWallClock(text, zone);
    changeView({ last: undefined, [name]: time === undefined ? undefined : formatTime(time) });
  }

  // A date passes through other dates as it is typed, so it counts only once the field is left.
  return (
    <label className="flex items-center gap-2 text-muted">
      <span className="max-sm:w-9">{label}</span>
      <input
        key={shown}
        type="datetime-local"
        max="9999-12-31T23:59"
        defaultValue={shown}
        onBlur={({ target }) => apply(target.value)}
        onKeyDown={({ key, currentTarget }) => key === 'Enter' && apply(currentTarget.value)}
        className={clsx('field tabular-nums', !value && 'text-faint')}
      />
    </label>
  );
}

export function RangePicker(): ReactNode {
  const [{ last, from, to }, changeView] = useView();
  const zone = useZone();
  return (
    <div className="mb-2 flex flex-wrap items-center gap-x-4 gap-y-2">
      <div
        role="group"
        aria-label="Time range"
        className="flex h-8 rounded-md border border-line-strong bg-surface p-0.5"
      >
        {PRESETS.map((preset) => {
          const active = preset === last && !from && !to;
          return (
            <button
              key={preset ?? 'all'}
              type="button"
              aria-pressed={active}
              onClick={() => changeView({ last: preset, from: undefined, to: undefined })}
              className={clsx(
                'rounded px-2.5 font-medium',
                active ? 'bg-accent-soft text-accent' : 'text-muted hover:text-ink',
              )}
            >
              {preset ?? 'All'}
            </button>
          );
        })}
      </div>
      <Bound name="from" label="From" />
      <Bound name="to" label="To" />
      <span className="text-xs text-faint">{zone === 'utc' ? 'UTC' : 'Local time'}</span>
    </div>
  );
}
