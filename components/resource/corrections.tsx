import type { ReactNode } from 'react';
import { CopyButton } from '@/components/ui/copy-button';
import type { ResourceDetail } from '@/lib/api/resource';
import { profileWith, suggestCorrections } from '@/lib/profiles/corrections';
import { Fold } from './fold';

/** Offers the lines of profile that would correct the verdict, for each way that it may be wrong. */
export function Corrections({ resource }: { resource: ResourceDetail }): ReactNode {
  const corrections = suggestCorrections(resource);
  if (corrections.length === 0) return null;
  return (
    <Fold
      summary={<span className="font-medium text-muted">This is wrong</span>}
      className="border-t px-4 py-1.5 text-xs"
    >
      <p className="mb-3 text-muted">
        A profile corrects how every {resource.kind} is read. Save the one that fits as a file, and
        start Crosscheck with <code className="font-mono whitespace-nowrap">--profile FILE</code>.
      </p>
      <div className="grid grid-cols-1 gap-3 lg:grid-cols-2">
        {corrections.map(({ belief, setting }) => {
          const profile = profileWith(resource, setting);
          return (
            <figure key={setting} className="min-w-0">
              <figcaption className="mb-1 font-medium wrap-anywhere">{belief}</figcaption>
              <div className="flex items-start gap-2 rounded-md border bg-sunken py-0.5 pr-0.5 pl-2.5">
                <pre className="min-w-0 flex-1 py-[5px] font-mono wrap-anywhere whitespace-pre-wrap">
                  {profile}
                </pre>
                <CopyButton text={`${profile}\n`} label="Copy profile" variant="ghost" size="sm" />
              </div>
            </figure>
          );
        })}
      </div>
    </Fold>
  );
}
