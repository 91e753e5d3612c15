import { lazy, useEffect, useState } from 'react';
import type { ReactNode } from 'react';
import { Dialog } from '@/components/ui/dialog';
import { KeyCap } from '@/components/ui/key-cap';
import { DESTINATIONS } from './use-shortcuts';
import type { Overlay } from './use-shortcuts';

const SHORTCUTS = [
  { action: 'Open the command palette', keys: ['Ctrl or ⌘', 'K'] },
  { action: 'Search this page', keys: ['/'] },
  { action: 'Next row', keys: ['j'] },
  { action: 'Previous row', keys: ['k'] },
  { action: 'Open the row', keys: ['Enter'] },
  ...DESTINATIONS.map(({ label, key }) => ({ action: `Go to ${label}`, keys: ['g', key] })),
  { action: 'Show these shortcuts', keys: ['?'] },
];

function ShortcutList(): ReactNode {
  return (
    <dl className="divide-y">
      {SHORTCUTS.map(({ action, keys }) => (
        <div key={action} className="flex items-center justify-between py-1.5">
          <dt>{action}</dt>
          <dd className="flex gap-1">
            {keys.map((key) => (
              <KeyCap key={key}>{key}</KeyCap>
            ))}
          </dd>
        </div>
      ))}
    </dl>
  );
}

/** The text of a dialog's field, which also takes what is typed while the dialog is still loading. */
function useTypeAhead(): [string, (text: string) => void] {
  const [text, setText] = useState('');
  useEffect(() => {
    function onKeyDown(event: KeyboardEvent): void {
      const { key, target, ctrlKey, metaKey } = event;
      const isInDialog = target instanceof Element && target.closest('[role="dialog"]');
      if (isInDialog || key.length !== 1 || ctrlKey || metaKey) return;
      event.preventDefault();
      setText((typed) => typed + key);
    }
    // This captures, so that it runs before the page's shortcuts can take a typed `go` for a command.
    window.addEventListener('keydown', onKeyDown, { capture: true });
    return () => window.removeEventListener('keydown', onKeyDown, { capture: true });
  }, []);
  return [text, setText];
}

const Palette = lazy(() => import('./palette'));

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
