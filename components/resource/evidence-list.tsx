import clsx from 'clsx';
import { Bell, Boxes, Cpu, FileText, History, Link2, Lock, ScrollText } from 'lucide-react';
import type { LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';
import { Moment } from '@/components/ui/time';
import type { EvidenceSource } from '@/lib/model/verdict';
import { formatCount } from '@/lib/text/wording';
import type { KeyedEvidence } from '@/lib/timeline/evidence-key';
import type { PageAxis } from './use-axis';
import { useResourceView } from './view-context';

const SOURCES: Record<EvidenceSource, { icon: LucideIcon; label: string }> = {
  status: { icon: FileText, label: 'Status' },
  reference: { icon: Link2, label: 'Reference' },
  event: { icon: Bell, label: 'Event' },
  log: { icon: ScrollText, label: 'Log' },
  history: { icon: History, label: 'History' },
  controller: { icon: Cpu, label: 'Controller' },
  cluster: { icon: Boxes, label: 'Cluster' },
};

/** These quote the cluster, where the others are our own sentences. */
const VERBATIM: EvidenceSource[] = ['status', 'reference', 'event', 'log'];

interface Props {
  evidence: KeyedEvidence[];
  axis: PageAxis;
}

/** Selecting a piece of evidence moves the cursor to it, and puts it in the link. */
export function EvidenceList({ evidence, axis }: Props): ReactNode {
  const { view, change } = useResourceView();
  return (
    <ul className="-mx-2 grid grid-cols-1 gap-x-4 @xl:grid-cols-[auto_minmax(0,1fr)]">
      {evidence.map((item) => {
        const { key, source, at, text, origin, count = 1, restricted } = item;
        const isSelected = view.evidence === key;
        const Icon = restricted ? Lock : SOURCES[source].icon;
        const toggle = (): void =>
          isSelected ? change({ evidence: undefined }) : axis.select(item);
        return (
          <li key={key} className="col-span-full grid grid-cols-subgrid">
            <button
              type="button"
              aria-pressed={isSelected}
              title="Show on the timeline, and point the link at it"
              onClick={toggle}
              className={clsx(
                'col-span-full grid grid-cols-subgrid items-start rounded-md px-2 py-1 text-left text-xs select-text',
                isSelected ? 'bg-accent-soft inset-ring inset-ring-accent/40' : 'hover:bg-sunken',
              )}
            >
              <span className="flex items-center gap-2 whitespace-nowrap">
                <Icon aria-hidden className="size-3.5 shrink-0 text-muted" />
                <span className="font-medium text-muted @xl:w-15">{SOURCES[source].label}</span>
                <span className="text-faint">
                  <Moment at={at} now={axis.now} />
                </span>
              </span>
              <span className="min-w-0 @max-xl:pl-5.5">
                <span
                  className={clsx(
                    'wrap-anywhere whitespace-pre-wrap',
                    VERBATIM.includes(source) && !restricted ? 'font-mono' : 'text-sm leading-4.5',
                    isSelected ? 'block' : 'line-clamp-4',
                  )}
                >
                  {text}
                </span>
                <span
                  className={clsx('block text-faint', isSelected ? 'wrap-anywhere' : 'truncate')}
                >
                  {[count > 1 && `${formatCount(count)} times`, origin].filter(Boolean).join(' · ')}
                </span>
              </span>
            </button>
          </li>
        );
      })}
    </ul>
  );
}
