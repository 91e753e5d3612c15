import clsx from 'clsx';
import { ListFilter, Search, SearchX, X } from 'lucide-react';
import { useEffect, useEffectEvent, useState } from 'react';
import type { ComponentProps, ReactNode } from 'react';
import { useKinds, useSources } from '@/components/api/queries';
import { Button } from '@/components/ui/button';
import { EmptyState } from '@/components/ui/states';
import { filterOf, isFiltered, isInView, NO_FILTER } from '@/lib/dashboard/browse-view';
import { tallyKinds } from '@/lib/dashboard/kind-tally';
import type { KindTally } from '@/lib/dashboard/kind-tally';
import { SHOWN_STATE_LABELS, SHOWN_STATES, STATE_FILTERS } from '@/lib/dashboard/shown-state';
import { kindName } from '@/lib/model/kube';
import { RULE_IDS, SEVERITIES } from '@/lib/model/verdict';
import type { Severity } from '@/lib/model/verdict';
import { ruleLabel } from '@/lib/text/wording';
import { ChoiceFilter } from './choice-filter';
import { useView } from './use-view';

const TYPING_PAUSE = 200;

interface Props extends ComponentProps<'input'> {
  name: 'q' | 'namespace' | 'labels';
  label: string;
}

/** The search applies as it is typed. A namespace or a label selector applies on blur or Enter. */
function TextFilter({ name, label, className, ...input }: Props): ReactNode {
  const [{ [name]: value = '' }, changeView] = useView();
  const [draft, setDraft] = useState(value);
  const [seen, setSeen] = useState(value);
  const typed = draft.trim();
  if (value !== seen) {
    // Something else changed the filter, such as Back or "Clear filters".
    if (value !== typed) setDraft(value);
    setSeen(value);
  }

  // Refining a search replaces it in the history, so that one Back undoes the whole search.
  const apply = (): void =>
    changeView({ [name]: typed }, name === 'q' && value && typed ? 'replace' : 'push');
  const applyLater = useEffectEvent(apply);
  useEffect(() => {
    if (name !== 'q' || typed === value) return;
    const timer = setTimeout(() => applyLater(), TYPING_PAUSE);
    return () => clearTimeout(timer);
  }, [name, typed, value]);

  return (
    <input
      aria-label={label}
      placeholder={label}
      autoComplete="off"
      autoCapitalize="off"
      spellCheck={false}
      value={draft}
      onChange={(event) => setDraft(event.target.value)}
      onBlur={apply}
      onKeyDown={(event) => {
        if (event.key === 'Enter') apply();
        if (event.key === 'Escape') event.currentTarget.blur();
      }}
      className={clsx('field', value && 'border-accent/40 bg-accent-soft', className)}
      {...input}
    />
  );
}

function KindFilter(): ReactNode {
  const [{ group = '', kind }, changeView] = useView();
  const kinds = tallyKinds(useKinds().data ?? []);
  const hasNamesake = (tally: KindTally): boolean =>
    kinds.some((other) => other.kind === tally.kind && other !== tally);

  function choose(id: string | undefined): void {
    const chosen = kinds.find((tally) => tally.id === id);
    changeView({ group: chosen?.group, kind: chosen?.kind });
  }

  return (
    <ChoiceFilter
      label="Kind"
      value={kind && kindName({ group, kind })}
      choices={kinds.map((tally) => [tally.id, hasNamesake(tally) ? tally.id : tally.kind])}
      onChange={choose}
    />
  );
}

/** Removable chips for the filters that can be in a link, but have no control in the bar. */
function FilterChips(): ReactNode {
  const [view, changeView] = useView();
  const sources =
    useSources().data?.filter((source) => isInView(source, { source: view.source })) ?? [];
  const sourceName =
    sources.length > 1 ? `one upload of ${sources.length} clusters` : sources[0]?.cluster;
  const labels = {
    problem: view.problem && 'One problem',
    controller: view.controller && 'One controller',
    source: view.source && `Only ${sourceName ?? 'one source'}`,
    pending: view.pending === false && 'Not pending',
    name: view.name && `Name: ${view.name}`,
    group: !view.kind && view.group !== undefined && `Group: ${view.group || 'core'}`,
  };
  return Object.entries(labels).map(
    ([name, label]) =>
      label && (
        <button
          key={name}
          type="button"
          aria-label={`Remove filter: ${label}`}
          onClick={() => changeView({ [name]: undefined })}
          className="flex h-8 max-w-72 items-center gap-1 rounded-md border border-accent/40 bg-accent-soft pr-1.5 pl-2.5 font-medium text-accent"
        >
          <span className="truncate">{label}</span>
          <X aria-hidden className="size-3.5 shrink-0" />
        </button>
      ),
  );
}

const FINDING_CHOICES: [Severity | 'pending' | 'muted', string][] = [
  ['critical', 'Critical'],
  ['warning', 'Warning or worse'],
  ['info', 'Any severity'],
  ['pending', 'Pending'],
  ['muted', 'Muted'],
];

const STATE_CHOICES = SHOWN_STATES.filter((state) => state !== 'pending');

export function ClearFiltersButton({ variant }: { variant?: 'ghost' }): ReactNode {
  const [, changeView] = useView();
  return (
    <Button variant={variant} onClick={() => changeView(NO_FILTER)}>
      Clear filters
    </Button>
  );
}

/** `children` are the page's own controls, which follow the filters. */
export function FilterBar({ children }: { children?: ReactNode }): ReactNode {
  const [view, changeView] = useView();
  const clusters = [...new Set(useSources().data?.map(({ cluster }) => cluster))];
  const [unfolded, setUnfolded] = useState(false);
  const { q, group, ...folded } = filterOf(view);
  const foldedCount = Object.keys(folded).length;

  return (
    <div role="search" className="mb-4 flex flex-wrap items-center gap-2">
      <div className="relative min-w-40 flex-1 sm:max-w-72">
        <Search
          aria-hidden
          className="pointer-events-none absolute top-[9px] left-2.5 size-3.5 text-faint"
        />
        <TextFilter
          name="q"
          type="search"
          label="Search"
          placeholder="Search by name or text"
          className="w-full pl-8"
        />
      </div>
      <Button
        icon={ListFilter}
        aria-expanded={unfolded}
        onClick={() => setUnfolded(!unfolded)}
        className="sm:hidden"
      >
        Filters{foldedCount > 0 && ` (${foldedCount})`}
      </Button>
      <div className={clsx('w-full flex-wrap gap-2 sm:contents', unfolded ? 'flex' : 'hidden')}>
        {(clusters.length > 1 || view.cluster) && (
          <ChoiceFilter
            label="Cluster"
            value={view.cluster}
            choices={clusters.map((cluster) => [cluster, cluster])}
            onChange={(cluster) => changeView({ cluster })}
          />
        )}
        <KindFilter />
        <ChoiceFilter
          label="State"
          value={view.configuration ? 'configuration' : view.state}
          choices={STATE_CHOICES.map((state) => [state, SHOWN_STATE_LABELS[state]])}
          onChange={(choice) => {
            const { state, configuration } = choice ? STATE_FILTERS[choice] : NO_FILTER;
            changeView({ state, configuration });
          }}
        />
        <ChoiceFilter
          label="Findings"
          unset="With or without"
          value={(view.muted && 'muted') || (view.pending ? 'pending' : view.severity)}
          choices={FINDING_CHOICES}
          onChange={(choice) =>
            changeView({
              severity: SEVERITIES.find((severity) => severity === choice),
              pending: choice === 'pending' || undefined,
              muted: choice === 'muted',
            })
          }
        />
        <ChoiceFilter
          label="Rule"
          value={view.rule}
          choices={RULE_IDS.toSorted().map((rule) => [rule, ruleLabel(rule)])}
          onChange={(rule) => changeView({ rule })}
        />
        <TextFilter name="namespace" label="Namespace" className="w-32 max-sm:grow" />
        <TextFilter
          name="labels"
          label="Labels"
          placeholder="Labels: team=a"
          className="w-36 max-sm:grow"
        />
        <FilterChips />
        {isFiltered(view) && <ClearFiltersButton variant="ghost" />}
        {children}
      </div>
    </div>
  );
}

export function NoMatches({ what, children }: { what: string; children?: ReactNode }): ReactNode {
  return (
    <EmptyState
      title={`No ${what} match these filters`}
      icon={SearchX}
      action={<ClearFiltersButton />}
    >
      {children}
    </EmptyState>
  );
}
