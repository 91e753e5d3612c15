import { useEffect, useState } from 'react';

/** The text of a dialog's field, which also takes what is typed while the dialog is still loading. */
export function useTypeAhead(): [string, (text: string) => void] {
  const [text, setText] = useState('');
  useEffect(() => {
    function onKeyDown(event: KeyboardEvent): void {
      const { key, target, ctrlKey, metaKey } = event;
      const isInDialog = target instanceof Element && target.closest('[role="dialog"]');
      if (isInDialog || key.length !== 1 || ctrlKey || metaKey) return;
      event.preventDefault();
      setText((typed) => typed + key);
    }
    // Ahead of the page's shortcuts, which would take `g` then `o` for a command.
    window.addEventListener('keydown', onKeyDown, { capture: true });
    return () => window.removeEventListener('keydown', onKeyDown, { capture: true });
  }, []);
  return [text, setText];
}
