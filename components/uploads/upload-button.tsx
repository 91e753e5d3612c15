import { FileUp } from 'lucide-react';
import { lazy, Suspense, useState } from 'react';
import type { ReactNode } from 'react';
import { Button } from '@/components/ui/button';
import { Dialog } from '@/components/ui/dialog';
import { LoadingState } from '@/components/ui/states';
import { useOfferedCapture } from './use-offered-capture';
import type { Offer } from './use-offered-capture';

const UploadForm = lazy(() => import('./upload-form'));

const TITLE = 'Open a capture';

function DropHint(): ReactNode {
  return (
    <div className="pointer-events-none fixed inset-0 z-50 grid place-items-center bg-scrim p-4">
      <p className="grid justify-items-center gap-3 rounded-xl border-2 border-dashed border-accent bg-surface px-10 py-8 text-lg font-medium shadow-overlay">
        <FileUp aria-hidden className="size-7 text-accent" />
        Drop to open as a capture
      </p>
    </div>
  );
}

/** Its dialog also opens when a file is dropped, or text is pasted, anywhere on the page. */
export function UploadButton(): ReactNode {
  const [offer, setOffer] = useState<Offer>();
  const isDragging = useOfferedCapture(setOffer);
  const close = (): void => setOffer(undefined);
  return (
    <>
      <Button variant="ghost" icon={FileUp} title={TITLE} onClick={() => setOffer({})}>
        <span className="max-xl:sr-only">{TITLE}</span>
      </Button>
      {isDragging && <DropHint />}
      <Dialog
        open={offer !== undefined}
        onClose={close}
        wide
        title={TITLE}
        description="kubectl output, a support bundle or an export. It is judged apart from the live clusters, and no Secret's value is kept."
      >
        <Suspense fallback={<LoadingState />}>
          <UploadForm offer={offer ?? {}} onOffer={setOffer} onDone={close} />
        </Suspense>
      </Dialog>
    </>
  );
}
