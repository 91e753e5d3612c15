import { ExternalLink } from 'lucide-react';
import type { ReactNode } from 'react';
import { useSession } from '@/components/api/queries';
import type { LinkTemplate } from '@/lib/api/overview';
import { fillLink } from '@/lib/dashboard/outside-links';
import type { LinkSubject } from '@/lib/dashboard/outside-links';
import type { TimeRange } from '@/lib/timeline/range';
import { buttonClass } from './button';

interface Props {
  type: LinkTemplate['for'];
  subject: LinkSubject;
  range: TimeRange;
  label: string;
}

/** The config file's links to a team's own tools. Without any, nothing is shown. */
export function OutsideLinks({ type, subject, range, label }: Props): ReactNode {
  const links = (useSession().data?.links ?? [])
    .filter((template) => template.for === type)
    .map((template) => ({ name: template.name, href: fillLink(template, subject, range) }))
    .filter(({ href }) => href);
  if (links.length === 0) return null;
  return (
    <nav aria-label="Other tools" className="flex flex-wrap items-center justify-end gap-2">
      <span className="text-xs text-muted max-sm:sr-only">{label}</span>
      {links.map(({ name, href }, index) => (
        <a
          key={index}
          href={href}
          target="_blank"
          rel="noreferrer"
          className={buttonClass({ size: 'sm' })}
        >
          {name}
          <ExternalLink aria-hidden className="size-3 shrink-0" />
        </a>
      ))}
    </nav>
  );
}
