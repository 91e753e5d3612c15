import { useView } from '@/components/filters/use-view';

/** Whether a row is open, and how to toggle it. This is in the URL, so Back restores it. */
export function useOpenRow(id: string): [open: boolean, toggle: () => void] {
  const [view, changeView] = useView();
  const ids = view.open?.split(',') ?? [];
  const open = ids.includes(id);
  const next = open ? ids.filter((other) => other !== id) : [...ids, id];
  return [open, () => changeView({ open: next.join(',') }, 'replace')];
}
