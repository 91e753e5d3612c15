import { lazy } from 'react';
import type { ReactNode } from 'react';
import { Dialog } from '@/components/ui/dialog';
import { useTypeAhead } from './use-type-ahead';

const Palette = lazy(() => import('./palette'));
const ShortcutList = lazy(() => import('./shortcut-list'));

export type Overlay = 'palette' | 'shortcuts';

interface Props {
  shown: Overlay | undefined;
  onShow: (overlay: Overlay | undefined) => void;
}

function PaletteDialog({ onClose }: { onClose: () => void }): ReactNode {
  const [text, setText] = useTypeAhead();
  return (
    <Dialog open onClose={onClose} title="Command palette" bare wide>
      <Palette text={text} onType={setText} onDone={onClose} />
    </Dialog>
  );
}

export function Overlays({ shown, onShow }: Props): ReactNode {
  const close = (): void => onShow(undefined);
  return (
    <>
      {shown === 'palette' && <PaletteDialog onClose={close} />}
      <Dialog open={shown === 'shortcuts'} onClose={close} title="Keyboard shortcuts">
        <ShortcutList />
      </Dialog>
    </>
  );
}
