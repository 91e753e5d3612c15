import type { ReactNode } from 'react';
import type { KindSummary } from '@/lib/api/overview';
import { resourceName } from '@/lib/model/selection';
import { formatCount } from '@/lib/text/wording';

interface Props {
  kinds: KindSummary[];
  isTicked: (kind: KindSummary) => boolean;
  onTick: (kinds: KindSummary[], ticked: boolean) => void;
}

const LINE = 'flex h-8 cursor-pointer items-center gap-2.5 px-3';

function Group({ group, kinds, isTicked, onTick }: Props & { group: string }): ReactNode {
  const all = kinds.every(isTicked);
  function markPartial(box: HTMLInputElement | null): void {
    if (box) box.indeterminate = !all && kinds.some(isTicked);
  }
  return (
    <li>
      <label className={`${LINE} bg-sunken font-medium`}>
        <input
          ref={markPartial}
          type="checkbox"
          className="accent-accent"
          checked={all}
          onChange={() => onTick(kinds, !all)}
        />
        <span className="truncate">{group || 'core'}</span>
      </label>
      <div className="grid grid-cols-1 py-1 pl-6 sm:grid-cols-2">
        {kinds.map((kind) => (
          <label key={resourceName(kind)} className={LINE}>
            <input
              type="checkbox"
              className="accent-accent"
              checked={isTicked(kind)}
              onChange={({ target }) => onTick([kind], target.checked)}
            />
            <span className="truncate">{kind.kind}</span>
            {kind.total > 0 && (
              <span className="text-xs text-faint tabular-nums">{formatCount(kind.total)}</span>
            )}
          </label>
        ))}
      </div>
    </li>
  );
}

/** A checkbox for each kind, under one for its group. */
export function KindChoices({ kinds, ...ticking }: Props): ReactNode {
  const groups = [...new Set(kinds.map(({ group }) => group))].sort();
  return (
    <ul className="h-[min(22rem,42dvh)] divide-y overflow-y-auto rounded-md border">
      {groups.map((group) => (
        <Group
          key={group}
          group={group}
          kinds={kinds.filter((kind) => kind.group === group)}
          {...ticking}
        />
      ))}
      {groups.length === 0 && <li className="p-6 text-center text-muted">No kind matches.</li>}
    </ul>
  );
}
