import { Lock, Trash2, Users } from 'lucide-react';
import { useState } from 'react';
import type { ReactNode } from 'react';
import { useRemoveSources, useShareUpload } from '@/components/api/mutations';
import { useSession } from '@/components/api/queries';
import { useView } from '@/components/filters/use-view';
import { Button } from '@/components/ui/button';
import { InlineError } from '@/components/ui/states';
import type { Source } from '@/lib/api/overview';
import { uploadKeyOf } from '@/lib/dashboard/browse-view';
import { groupBy } from '@/lib/model/group-by';
import { listed } from '@/lib/text/wording';

/** The clusters of one upload, as one. */
export interface Upload
  extends NonNullable<Source['upload']>, Pick<Source, 'key' | 'now' | 'resources'> {
  name: string;
  sources: string[];
}

export function uploadsAmong(all: Source[]): Upload[] {
  return [...groupBy(all, ({ key }) => uploadKeyOf(key))].flatMap(([key, sources]) => {
    const [first] = sources;
    if (!first?.upload) return [];
    const sum = (pick: (source: Source) => number): number =>
      sources.reduce((total, source) => total + pick(source), 0);
    return {
      ...first.upload,
      key,
      now: first.now,
      name: listed(sources.map(({ cluster }) => cluster)),
      sources: sources.map((source) => source.key),
      resources: sum(({ resources }) => resources),
      bytes: sum(({ upload }) => upload?.bytes ?? 0),
    };
  });
}

/** The buttons for an upload's owner or an admin. Without sign-in everyone sees it, so it cannot be shared. */
export function UploadActions({ upload }: { upload: Upload }): ReactNode {
  const { user, admin } = useSession().data ?? {};
  const [view, changeView] = useView();
  const isShown = uploadKeyOf(view.source ?? '') === upload.key;
  const [isAsking, setAsking] = useState(false);
  const remove = useRemoveSources();
  const share = useShareUpload(upload.sources);
  const isOwn = user !== null && user === upload.owner;
  if (!isOwn && !admin) return null;

  // The callbacks of `mutate` would be lost, if the stream took this row away before the answer.
  function confirm(): void {
    remove.mutateAsync(upload.sources).then(
      () => isShown && changeView({ source: undefined }, 'replace'),
      () => setAsking(false),
    );
  }

  return (
    <>
      <InlineError error={remove.error ?? share.error} />
      {isOwn && (
        <Button
          size="sm"
          icon={upload.shared ? Lock : Users}
          disabled={share.isPending}
          onClick={() => share.mutate(!upload.shared)}
        >
          {upload.shared ? 'Make private' : 'Show to everyone'}
        </Button>
      )}
      {isAsking && (
        <Button size="sm" variant="danger" disabled={remove.isPending} onClick={confirm}>
          Remove for good
        </Button>
      )}
      <Button size="sm" icon={isAsking ? undefined : Trash2} onClick={() => setAsking(!isAsking)}>
        {isAsking ? 'Keep' : 'Remove upload'}
      </Button>
    </>
  );
}
