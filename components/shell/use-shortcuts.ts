import { BellOff, History, Inbox, List, Radar } from 'lucide-react';
import { useRouter } from 'next/navigation';
import { useEffect } from 'react';
import {
  changesPath,
  COVERAGE_PATH,
  MUTES_PATH,
  overviewPath,
  resourcesPath,
} from '@/lib/dashboard/links';
import { SECOND } from '@/lib/model/time';

/** `key` is what follows `g` on the keyboard. */
export const DESTINATIONS = [
  { label: 'Overview', path: overviewPath(), key: 'o', icon: Inbox },
  { label: 'Resources', path: resourcesPath(), key: 'r', icon: List },
  { label: 'Changes', path: changesPath(), key: 'c', icon: History },
  { label: 'Coverage', path: COVERAGE_PATH, key: 'v', icon: Radar },
  { label: 'Mutes', path: MUTES_PATH, key: 'm', icon: BellOff },
];

export type Overlay = 'palette' | 'shortcuts';

const CHORD_WINDOW = 1.5 * SECOND;
const TAKES_KEYS = 'input, textarea, select, [role="dialog"], [role="menu"]';

/** Moves among the elements marked `data-row`, starting from the first one in view. */
function focusRow(step: 1 | -1): void {
  const rows = [...document.querySelectorAll<HTMLElement>('[data-row]')].filter((row) =>
    row.checkVisibility(),
  );
  const current = rows.findIndex((row) => row === document.activeElement);
  const next =
    current < 0 ? rows.find((row) => row.getBoundingClientRect().top > 0) : rows[current + step];
  next?.focus({ preventScroll: true });
  next?.scrollIntoView({ block: 'nearest' });
}

function focusSearch(): void {
  document.querySelector<HTMLElement>('main input[type="search"]')?.focus();
}

function isForThePage(event: KeyboardEvent): boolean {
  if (event.defaultPrevented || event.metaKey || event.ctrlKey || event.altKey) return false;
  return !(event.target instanceof Element && event.target.closest(TAKES_KEYS));
}

export function useShortcuts(show: (overlay: Overlay) => void): void {
  const router = useRouter();
  useEffect(() => {
    let chordEndsAt = 0;
    const singleKeys: Record<string, () => void> = {
      j: () => focusRow(1),
      k: () => focusRow(-1),
      '/': focusSearch,
      '?': () => show('shortcuts'),
      g: () => (chordEndsAt = Date.now() + CHORD_WINDOW),
    };

    function actionFor(event: KeyboardEvent): (() => void) | undefined {
      if (event.key === 'k' && (event.metaKey || event.ctrlKey)) return () => show('palette');
      if (!isForThePage(event)) return undefined;
      const destination =
        Date.now() < chordEndsAt && DESTINATIONS.find(({ key }) => key === event.key);
      chordEndsAt = 0;
      return destination ? () => router.push(destination.path) : singleKeys[event.key];
    }

    function onKeyDown(event: KeyboardEvent): void {
      const action = actionFor(event);
      if (!action) return;
      event.preventDefault();
      action();
    }

    window.addEventListener('keydown', onKeyDown);
    return () => window.removeEventListener('keydown', onKeyDown);
  }, [router, show]);
}
