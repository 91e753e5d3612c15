import { Share2 } from 'lucide-react';
import { Suspense, useState } from 'react';
import type { ReactNode } from 'react';
import { Button } from '@/components/ui/button';
import type { ButtonLook } from '@/components/ui/button';
import { Dialog } from '@/components/ui/dialog';
import { LoadingState } from '@/components/ui/states';

/** `children` are rendered, and so loaded, only once the dialog is open. */
export function ShareDialogButton(props: ButtonLook & { children: ReactNode }): ReactNode {
  const { children, ...look } = props;
  const [open, setOpen] = useState(false);
  return (
    <>
      <Button icon={Share2} {...look} onClick={() => setOpen(true)}>
        Share
      </Button>
      <Dialog open={open} onClose={() => setOpen(false)} title="Share">
        <Suspense fallback={<LoadingState />}>{children}</Suspense>
      </Dialog>
    </>
  );
}
