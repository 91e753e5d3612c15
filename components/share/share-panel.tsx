import { Laptop, Link2 } from 'lucide-react';
import type { ReactNode } from 'react';
import { useSession } from '@/components/api/queries';
import { BASE_PATH } from '@/components/api/request';
import { Badge } from '@/components/ui/badge';
import { CopyButton } from '@/components/ui/copy-button';
import { LoadingState } from '@/components/ui/states';
import { absoluteUrl } from '@/lib/dashboard/links';
import { isLocalLink } from '@/lib/share/reach';
import { headlineOfReport, sightsOf, subjectOf } from '@/lib/share/report';
import { caveatOf } from '@/lib/share/sight';
import { Formats } from './formats';
import type { Shareable } from './formats';

function LinkField({ url, promise }: { url: string; promise: string }): ReactNode {
  return (
    <div className="grid grid-cols-1 gap-1.5">
      <h3 className="font-medium">Link</h3>
      <div className="flex gap-2">
        <input
          readOnly
          aria-label="Link"
          value={url}
          onFocus={(event) => event.target.select()}
          className="field flex-1 text-ellipsis"
        />
        <CopyButton text={url} icon={Link2} variant="primary" className="w-26">
          Copy link
        </CopyButton>
      </div>
      <p className="text-xs text-faint">{promise}</p>
      {isLocalLink(url) && (
        <p className="flex gap-2 rounded-md bg-warn-soft px-2.5 py-1.5 text-xs text-warn">
          <Laptop aria-hidden className="mt-0.5 size-3.5 shrink-0" />
          <span>
            This link only works on this machine. Send a copy from below, or serve Crosscheck where
            others can reach it and set{' '}
            <code className="font-mono whitespace-nowrap">--public-url</code>.
          </span>
        </p>
      )}
    </div>
  );
}

export function SharePanel({
  children,
  ...shareable
}: Shareable & { children: ReactNode }): ReactNode {
  const session = useSession();
  if (session.isPending) return <LoadingState />;
  const url = absoluteUrl(session.data?.publicUrl ?? location.origin + BASE_PATH, shareable.path);
  const { tone, label, sentence } = headlineOfReport(shareable.report);
  const caveat = caveatOf(sightsOf(shareable.report));
  return (
    <div className="grid grid-cols-1 gap-4">
      <div className="rounded-lg border px-3 py-2.5 wrap-anywhere">
        <p className="line-clamp-3 font-medium">
          <Badge colour={tone} className="mr-1 align-top">
            {label}
          </Badge>{' '}
          {sentence}
        </p>
        <p className="mt-0.5 line-clamp-2 text-xs text-muted">{subjectOf(shareable.report)}</p>
        {caveat && <p className="mt-0.5 text-xs font-medium text-warn">{caveat}</p>}
      </div>
      <LinkField url={url} promise={shareable.promise} />
      {children}
      <Formats shareable={shareable} url={url} />
    </div>
  );
}
