import type { ReactNode } from 'react';
import { useSources, useUnchecked } from '@/components/api/queries';
import { useView } from '@/components/filters/use-view';
import { CommandBlock } from '@/components/ui/command-block';
import { Panel } from '@/components/ui/panel';
import { Loaded } from '@/components/ui/states';
import type { Source } from '@/lib/api/overview';
import type { UncheckedList } from '@/lib/api/unchecked';
import { uploadKeyOf } from '@/lib/dashboard/browse-view';
import { counted, formatCount } from '@/lib/text/wording';
import { UploadActions, uploadsAmong } from './upload-actions';

function Reasons({ reasons }: UncheckedList): ReactNode {
  if (reasons.length === 0)
    return <p className="px-4 py-2.5 text-muted">Nothing went unchecked.</p>;
  return (
    <ul tabIndex={0} aria-label="Not checked" className="max-h-80 divide-y overflow-y-auto">
      {reasons.map(({ why, what, things, resources, commands }) => (
        <li key={why} className="grid grid-cols-1 gap-1 px-4 py-2.5 wrap-anywhere">
          <p className="line-clamp-2 font-medium first-letter:uppercase">
            {what.join(', ')}
            {things > what.length && ` and ${formatCount(things - what.length)} more`}
          </p>
          <p className="text-xs text-muted">
            Not checked for {counted(resources, 'resource')}: {why}
          </p>
          {commands.map((command) => (
            <CommandBlock key={command} command={command} />
          ))}
        </li>
      ))}
    </ul>
  );
}

/** A capture of several clusters is a source for each. */
export default function CaptureLacks({ sources }: { sources: Source[] }): ReactNode {
  const [{ source, cluster }] = useView();
  const unchecked = useUnchecked({ source, cluster });
  const shown = new Set(sources.map(({ key }) => uploadKeyOf(key)));
  const uploads = uploadsAmong(useSources().data ?? []);
  const only = shown.size === 1 && uploads.find(({ key }) => shown.has(key));
  return (
    <Panel
      title="What this capture lacks"
      note={unchecked.data?.reasons.length || undefined}
      actions={only && <UploadActions upload={only} />}
      className="mb-4"
    >
      <Loaded query={unchecked}>{({ reasons }) => <Reasons reasons={reasons} />}</Loaded>
    </Panel>
  );
}
