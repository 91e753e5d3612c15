import { useState } from 'react';
import type { ReactNode } from 'react';
import { useRemoveSource } from '@/components/api/mutations';
import { Button } from '@/components/ui/button';
import { Dialog } from '@/components/ui/dialog';
import { InlineError } from '@/components/ui/states';
import type { Source } from '@/lib/api/overview';

export function RetireButton({ source }: { source: Source }): ReactNode {
  const [asking, setAsking] = useState(false);
  const close = (): void => setAsking(false);
  const retire = useRemoveSource();
  return (
    <>
      <Button size="sm" onClick={() => setAsking(true)}>
        Retire
      </Button>
      <Dialog
        open={asking}
        onClose={close}
        title={`Retire ${source.cluster}?`}
        description="Do this for a cluster that is gone for good. Its findings close as no longer observed, and its history stays."
      >
        <InlineError error={retire.error} />
        <div className="mt-4 flex justify-end gap-2">
          <Button onClick={close}>Cancel</Button>
          <Button
            variant="danger"
            disabled={retire.isPending}
            onClick={() => retire.mutate(source.key, { onSuccess: close })}
          >
            Retire cluster
          </Button>
        </div>
      </Dialog>
    </>
  );
}
