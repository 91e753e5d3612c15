import { useSyncExternalStore } from 'react';

/** Tailwind's `lg`, from which a resource is a row of columns. */
const WIDE = '(min-width: 64rem)';

function subscribe(listener: () => void): () => void {
  const media = matchMedia(WIDE);
  media.addEventListener('change', listener);
  return () => media.removeEventListener('change', listener);
}

/** In pixels. Rows are all one height, so a list of any length needs no measuring. */
export function useRowHeight(): number {
  const wide = useSyncExternalStore(
    subscribe,
    () => matchMedia(WIDE).matches,
    () => true,
  );
  return wide ? 46 : 84;
}
