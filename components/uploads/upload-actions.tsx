import { Lock, Trash2, Users } from 'lucide-react';
import { useState } from 'react';
import type { ReactNode } from 'react';
import { useRemoveSource, useShareUpload } from '@/components/api/mutations';
import { useSession } from '@/components/api/queries';
import { useView } from '@/components/filters/use-view';
import { Button } from '@/components/ui/button';
import { InlineError } from '@/components/ui/states';
import type { Source } from '@/lib/api/overview';

/** What its uploader or an admin may do with an upload. With no sign-in everyone sees it, so none is shared. */
export function UploadActions({ source: { key, upload } }: { source: Source }): ReactNode {
  const { user, admin } = useSession().data ?? {};
  const [view, changeView] = useView();
  const isShown = view.source === key;
  const [isAsking, setAsking] = useState(false);
  const remove = useRemoveSource();
  const share = useShareUpload(key);
  const isOwn = user !== null && user === upload?.owner;
  if (!upload || !(isOwn || admin)) return null;

  // The callbacks of `mutate` would be lost, if the stream took this row away before the answer.
  function confirm(): void {
    remove.mutateAsync(key).then(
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
