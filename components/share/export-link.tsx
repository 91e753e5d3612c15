import { Download } from 'lucide-react';
import type { ReactNode } from 'react';
import { apiUrl } from '@/components/api/request';
import { buttonClass } from '@/components/ui/button';
import type { Filter } from '@/lib/api/queries';

export function ExportLink({ filter }: { filter: Filter }): ReactNode {
  return (
    <a
      download
      href={apiUrl('export', filter)}
      title="Download with history and evidence, as a file that Crosscheck opens"
      className={buttonClass()}
    >
      <Download aria-hidden className="size-3.5 shrink-0" />
      <span className="max-sm:sr-only">Export</span>
    </a>
  );
}
