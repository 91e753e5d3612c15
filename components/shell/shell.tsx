'use client';

import { useState } from 'react';
import type { ReactNode } from 'react';
import { useLiveUpdates } from '@/components/api/stream/use-live-updates';
import { Notices, UrgentNotices } from './notices';
import { Overlays } from './overlays';
import type { Overlay } from './overlays';
import { TopBar } from './top-bar';
import { useShortcuts } from './use-shortcuts';

export function Shell({ children }: { children: ReactNode }): ReactNode {
  const connection = useLiveUpdates();
  const [overlay, setOverlay] = useState<Overlay>();
  useShortcuts(setOverlay);
  return (
    <>
      <header className="border-b bg-surface">
        <a
          href="#main"
          className="fixed -top-20 left-2 z-50 rounded-md bg-surface px-3 py-2 focus:top-2"
        >
          Skip to the content
        </a>
        <TopBar connection={connection} onOpen={setOverlay} />
      </header>
      <UrgentNotices connection={connection} />
      <Notices />
      <main id="main" className="page-width py-5">
        {children}
      </main>
      <Overlays shown={overlay} onShow={setOverlay} />
    </>
  );
}
