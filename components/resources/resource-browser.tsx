'use client';

import type { ReactNode } from 'react';
import { ChoiceFilter } from '@/components/filters/choice-filter';
import { FilterBar } from '@/components/filters/filter-bar';
import { useView } from '@/components/filters/use-view';
import { ViewActions } from '@/components/share/share-button';
import { PageHeader } from '@/components/ui/panel';
import { filterOf, SORT_LABELS } from '@/lib/dashboard/browse-view';
import { ResourceTable } from './resource-table';

const OTHER_SORTS = ['name', 'kind', 'namespace', 'changed'] as const;

export function ResourceBrowser(): ReactNode {
  const [view, changeView] = useView();
  const filter = filterOf(view);
  const deleted = (
    <label className="flex h-7 cursor-pointer items-center gap-1.5 text-xs text-muted">
      <input
        type="checkbox"
        className="accent-accent"
        checked={view.deleted ?? false}
        onChange={({ target }) => changeView({ deleted: target.checked })}
      />
      Include deleted
    </label>
  );
  return (
    <>
      <PageHeader title="Resources" actions={<ViewActions filter={filter} />} />
      <FilterBar>
        <ChoiceFilter
          label="Sort"
          unset={SORT_LABELS.worst}
          value={view.sort === 'worst' ? undefined : view.sort}
          choices={OTHER_SORTS.map((sort) => [sort, SORT_LABELS[sort]])}
          onChange={(sort) => changeView({ sort, reverse: undefined })}
          className="lg:hidden"
        />
      </FilterBar>
      <ResourceTable filter={filter} actions={deleted} />
    </>
  );
}
