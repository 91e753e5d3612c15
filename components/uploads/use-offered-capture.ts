import { useEffect, useEffectEvent, useState } from 'react';

/** Dropped files are opened at once. Pasted text is shown first, because the paste may be an accident. */
export interface Offer {
  files?: File[];
  text?: string;
  /** A folder was dropped, which a browser cannot send. */
  isFolder?: boolean;
}

const hasFiles = ({ dataTransfer }: DragEvent): boolean =>
  dataTransfer?.types.includes('Files') ?? false;

function isTyping({ target }: Event): boolean {
  return target instanceof Element && target.closest('input, textarea, [role=dialog]') !== null;
}

/** Listens on the whole page. Returns whether a file is being dragged over it. */
export function useOfferedCapture(onOffer: (offer: Offer) => void): boolean {
  const [isDragging, setDragging] = useState(false);
  const offer = useEffectEvent(onOffer);

  useEffect(() => {
    // Every element fires dragenter and dragleave. The drag has left the page when they cancel out.
    let depth = 0;
    const move = (step: number) => (event: DragEvent) => {
      if (!hasFiles(event)) return;
      depth = Math.max(0, depth + step);
      setDragging(depth > 0);
    };
    function allowDrop(event: DragEvent): void {
      if (hasFiles(event)) event.preventDefault();
    }
    function drop(event: DragEvent): void {
      if (!event.dataTransfer || !hasFiles(event)) return;
      event.preventDefault();
      move(-depth)(event);
      const { files, items } = event.dataTransfer;
      offer({ files: [...files], isFolder: items[0]?.webkitGetAsEntry()?.isDirectory });
    }
    function paste(event: ClipboardEvent): void {
      const text = event.clipboardData?.getData('text/plain').trimEnd();
      if (text && !isTyping(event)) offer({ text });
    }

    const listening = new AbortController();
    const options = { signal: listening.signal };
    addEventListener('dragenter', move(1), options);
    addEventListener('dragleave', move(-1), options);
    addEventListener('dragover', allowDrop, options);
    addEventListener('drop', drop, options);
    document.addEventListener('paste', paste, options);
    return () => listening.abort();
  }, []);

  return isDragging;
}
