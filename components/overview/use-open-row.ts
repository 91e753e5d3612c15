import { changeView, useView } from '@/components/filters/use-view';

/** Whether a row is open, and how to turn that round. It is in the URL, so Back finds it as it was. */
export function useOpenRow(id: string): [open: boolean, toggle: () => void] {
  const ids = useView().open?.split(',') ?? [];
  const open = ids.includes(id);
  const next = open ? ids.filter((other) => other !== id) : [...ids, id];
  return [open, () => changeView({ open: next.join(',') }, 'replace')];
}
