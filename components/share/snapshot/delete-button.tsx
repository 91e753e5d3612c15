import { Trash2 } from 'lucide-react';
import { useState } from 'react';
import type { ReactNode } from 'react';
import { useRemoveSnapshot } from '@/components/api/mutations';
import { useSession } from '@/components/api/queries';
import { Button } from '@/components/ui/button';
import { Dialog } from '@/components/ui/dialog';
import { InlineError } from '@/components/ui/states';
import type { Snapshot } from '@/lib/api/snapshots';

interface Props {
  snapshot: Pick<Snapshot, 'id' | 'createdBy'>;
  onDeleted?: () => void;
}

/** Shown to the snapshot's maker, and to admins. */
export function DeleteButton({ snapshot, onDeleted }: Props): ReactNode {
  const session = useSession().data;
  const [isAsking, setAsking] = useState(false);
  const remove = useRemoveSnapshot();
  if (!session || !(session.admin || session.user === snapshot.createdBy)) return null;

  const close = (): void => setAsking(false);
  return (
    <>
      <Button size="sm" icon={Trash2} onClick={() => setAsking(true)}>
        Delete
      </Button>
      <Dialog
        open={isAsking}
        onClose={close}
        title="Delete this snapshot?"
        description="Every link to it stops working, for everyone. It cannot be brought back."
      >
        <InlineError error={remove.error} />
        <div className="mt-4 flex justify-end gap-2">
          <Button onClick={close}>Cancel</Button>
          <Button
            variant="danger"
            disabled={remove.isPending || remove.isSuccess}
            onClick={() => remove.mutate(snapshot.id, { onSuccess: onDeleted ?? close })}
          >
            Delete snapshot
          </Button>
        </div>
      </Dialog>
    </>
  );
}
