'use client';

import { lazy, Suspense, useState } from 'react';
import type { ReactNode } from 'react';
import { Button } from './button';
import type { MenuProps } from './opened-menu';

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
