'use client';

import type { LucideIcon } from 'lucide-react';
import { lazy, Suspense, useState } from 'react';
import type { ReactNode } from 'react';
import { Button } from './button';
import type { ButtonProps } from './button';

export interface MenuItem {
  label: string;
  icon?: LucideIcon;
  /** Set on each item of a group from which one is chosen. */
  checked?: boolean;
  onSelect: () => void;
}

export interface MenuProps extends Omit<ButtonProps, 'onClick'> {
  groups: { label?: string; items: MenuItem[] }[];
}

const OpenedMenu = lazy(() => import('./opened-menu'));

/** A button that opens a menu, whose code is fetched on the first click. */
export function Menu({ groups, ...button }: MenuProps): ReactNode {
  const [opened, setOpened] = useState(false);
  const standIn = <Button aria-haspopup="menu" {...button} onClick={() => setOpened(true)} />;
  if (!opened) return standIn;
  return (
    <Suspense fallback={standIn}>
      <OpenedMenu groups={groups} {...button} />
    </Suspense>
  );
}
