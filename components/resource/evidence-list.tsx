import clsx from 'clsx';
import { Bell, Boxes, Cpu, FileText, History, Link2, Lock, ScrollText } from 'lucide-react';
import type { LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';
import type { ApiFinding } from '@/lib/api/resource';
import type { EvidenceSource } from '@/lib/model/verdict';
import { evidenceKey } from '@/lib/timeline/evidence-key';
import { formatCount } from '@/lib/wording';
import { Moment } from './moment';
import type { PageAxis } from './use-axis';
import { useView } from './view-context';

const SOURCES: Record<EvidenceSource, { icon: LucideIcon; label: string }> = {
  status: { icon: FileText, label: 'Status' },
  reference: { icon: Link2, label: 'Reference' },
  event: { icon: Bell, label: 'Event' },
  log: { icon: ScrollText, label: 'Log' },
  history: { icon: History, label: 'History' },
  controller: { icon: Cpu, label: 'Controller' },
  cluster: { icon: Boxes, label: 'Cluster' },
};

/** Selecting a piece of evidence moves the cursor to it, and puts it in the link. */
export function EvidenceList({
  finding,
  axis,
}: {
  finding: ApiFinding;
  axis: PageAxis;
}): ReactNode {
  const { view, change } = useView();
  return (
    <ul className="-mx-2">
      {finding.evidence.map(({ source, at, text, origin, count = 1, restricted }, index) => {
        const key = evidenceKey(finding, index);
        const isSelected = view.evidence === key;
        const Icon = restricted ? Lock : SOURCES[source].icon;
        const toggle = (): void =>
          isSelected
            ? change({ evidence: undefined })
            : axis.setCursor(Date.parse(at), { evidence: key });
        return (
          <li key={key}>
            <button
              type="button"
              aria-pressed={isSelected}
              title="Show on the timeline, and point the link at it"
              onClick={toggle}
              className={clsx(
                'grid w-full grid-cols-[auto_minmax(0,1fr)] items-center gap-x-2 rounded-md px-2 py-1.5 text-left text-xs select-text',
                isSelected ? 'bg-accent-soft inset-ring inset-ring-accent/40' : 'hover:bg-sunken',
              )}
            >
              <Icon aria-hidden className="size-3.5 text-muted" />
              <span className="truncate text-faint">
                <span className="font-medium text-muted">{SOURCES[source].label}</span> ·{' '}
                <Moment at={at} now={axis.now} />
                {count > 1 && ` · ${formatCount(count)} times`}
                {origin && ` · ${origin}`}
              </span>
              <span
                className={clsx(
                  'col-start-2 font-mono wrap-anywhere whitespace-pre-wrap',
                  !isSelected && 'line-clamp-4',
                )}
              >
                {text}
              </span>
            </button>
          </li>
        );
      })}
    </ul>
  );
}
