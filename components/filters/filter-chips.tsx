import { X } from 'lucide-react';
import type { ReactNode } from 'react';
import { useSources } from '@/components/api/queries';
import { useView } from './use-view';

/** Filters that a link can bring but that have no control of their own. They can be taken off. */
export function FilterChips(): ReactNode {
  const [view, changeView] = useView();
  const source = useSources().data?.find(({ key }) => key === view.source);
  const labels = {
    problem: view.problem && 'One problem',
    controller: view.controller && 'One controller',
    source: view.source && `Only ${source?.cluster ?? 'one source'}`,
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
