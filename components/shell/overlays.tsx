import { lazy } from 'react';
import type { ReactNode } from 'react';
import { Dialog } from '@/components/ui/dialog';

const Palette = lazy(() => import('./palette'));
const ShortcutList = lazy(() => import('./shortcut-list'));

export type Overlay = 'palette' | 'shortcuts';

interface Props {
  shown: Overlay | undefined;
  onShow: (overlay: Overlay | undefined) => void;
}

export function Overlays({ shown, onShow }: Props): ReactNode {
  const close = (): void => onShow(undefined);
  return (
    <>
      <Dialog open={shown === 'palette'} onClose={close} title="Command palette" bare wide>
        <Palette onDone={close} />
      </Dialog>
      <Dialog open={shown === 'shortcuts'} onClose={close} title="Keyboard shortcuts">
        <ShortcutList />
      </Dialog>
    </>
  );
}
