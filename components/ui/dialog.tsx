'use client';

import { usePathname } from 'next/navigation';
import { createContext, lazy, Suspense, use, useState } from 'react';
import type { ReactNode } from 'react';
import type { DialogProps } from './open-dialog';
import { LoadingState } from './states';

const OpenDialog = lazy(() => import('./open-dialog'));

/** Its code is fetched when it first opens. */
export function Dialog(props: DialogProps): ReactNode {
  if (!props.open) return null;
  return (
    <Suspense>
      <OpenDialog {...props} />
    </Suspense>
  );
}

type ShowDialog = (
  dialog: Pick<DialogProps, 'title' | 'description'> & { content(close: () => void): ReactNode },
) => void;

const ShowDialogContext = createContext<ShowDialog>(() => undefined);

/** Opens a dialog that stays, with whatever was typed in it, if the row that opened it goes. */
export function useShowDialog(): ShowDialog {
  return use(ShowDialogContext);
}

export function DialogHost({ children }: { children: ReactNode }): ReactNode {
  const [shown, setShown] = useState<Parameters<ShowDialog>[0]>();
  const pathname = usePathname();
  const [page, setPage] = useState(pathname);
  const close = (): void => setShown(undefined);
  if (page !== pathname) {
    setPage(pathname);
    close();
  }
  return (
    <ShowDialogContext value={setShown}>
      {children}
      {shown && (
        <Dialog open onClose={close} title={shown.title} description={shown.description}>
          <Suspense fallback={<LoadingState />}>{shown.content(close)}</Suspense>
        </Dialog>
      )}
    </ShowDialogContext>
  );
}
