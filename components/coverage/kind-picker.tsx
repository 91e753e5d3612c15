import { useState } from 'react';
import type { ReactNode } from 'react';
import { useSetSelection } from '@/components/api/mutations';
import { Button } from '@/components/ui/button';
import { InlineError } from '@/components/ui/states';
import type { KindSummary, Source } from '@/lib/api/overview';
import { kindName } from '@/lib/model/kube';
import { resourceName } from '@/lib/model/selection';
import type { Selection } from '@/lib/model/selection';
import { formatCount } from '@/lib/text/wording';

interface GroupProps {
  kinds: KindSummary[];
  isTicked: (kind: KindSummary) => boolean;
  onTick: (kinds: KindSummary[], ticked: boolean) => void;
}

const LINE = 'flex h-8 cursor-pointer items-center gap-2.5 px-3';

function Group({ group, kinds, isTicked, onTick }: GroupProps & { group: string }): ReactNode {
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
function KindChoices({ kinds, ...ticking }: GroupProps): ReactNode {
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

interface Props {
  source: Source;
  kinds: KindSummary[];
  onDone: () => void;
}

function isWatched({ selected, state }: KindSummary): boolean {
  return selected && state !== 'dropped' && state !== 'unwatched';
}

function takesNewKinds({ select }: Selection): boolean {
  return select.length === 0 || select.includes('*');
}

export function KindPicker({ source, kinds, onDone }: Props): ReactNode {
  const custom = kinds.filter((kind) => kind.custom);
  const [ticks, setTicks] = useState<Record<string, boolean>>({});
  const [watchNew, setWatchNew] = useState(
    source.selection ? takesNewKinds(source.selection) : custom.every(isWatched),
  );
  const [search, setSearch] = useState('');
  const setSelection = useSetSelection(source.key);

  const isTicked = (kind: KindSummary): boolean => ticks[resourceName(kind)] ?? isWatched(kind);
  const ticked = custom.filter(isTicked);
  const shown = custom.filter((kind) =>
    kindName(kind).toLowerCase().includes(search.trim().toLowerCase()),
  );
  // Ticked kinds are always named, because with --namespace a cluster-scoped kind has to be.
  const names = ticked.map(resourceName);
  const unticked = custom.filter((kind) => !isTicked(kind)).map(resourceName);
  const selection = watchNew
    ? { select: ['*', ...names], exclude: unticked }
    : { select: names, exclude: [] };
  const save = (choice: Source['selection']): void =>
    setSelection.mutate(choice, { onSuccess: onDone });

  function tick(changed: KindSummary[], value: boolean): void {
    setTicks({
      ...ticks,
      ...Object.fromEntries(changed.map((kind) => [resourceName(kind), value])),
    });
  }

  return (
    <div className="grid grid-cols-1 gap-3">
      <div className="flex gap-2">
        <input
          type="search"
          aria-label="Find a kind or group"
          placeholder="Find a kind or group"
          className="field flex-1"
          value={search}
          onChange={({ target }) => setSearch(target.value)}
        />
        <Button onClick={() => tick(shown, true)}>All</Button>
        <Button onClick={() => tick(shown, false)}>None</Button>
      </div>
      <KindChoices kinds={shown} isTicked={isTicked} onTick={tick} />
      <label className="flex cursor-pointer items-center gap-2.5">
        <input
          type="checkbox"
          className="accent-accent"
          checked={watchNew}
          onChange={({ target }) => setWatchNew(target.checked)}
        />
        Also watch kinds that are installed later
      </label>
      <InlineError error={setSelection.error} />
      <div className="flex flex-wrap items-center justify-end gap-2">
        <p role="status" className="mr-auto text-muted">
          {ticked.length === 0
            ? 'Choose at least one kind'
            : `${formatCount(ticked.length)} of ${formatCount(custom.length)} chosen`}
        </p>
        {source.selection && (
          <Button variant="ghost" onClick={() => save(null)}>
            Use the command line’s choice
          </Button>
        )}
        <Button onClick={onDone}>Cancel</Button>
        <Button
          variant="primary"
          disabled={ticked.length === 0 || setSelection.isPending}
          onClick={() => save(selection)}
        >
          Save
        </Button>
      </div>
    </div>
  );
}
