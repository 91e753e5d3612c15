'use client';

import { useState } from 'react';
import type { ReactNode } from 'react';
import { useLiveUpdates } from '@/components/api/live-updates';
import { useSignedOut } from '@/components/api/query-failures';
import { Notices, UrgentNotices } from './notices';
import { Overlays } from './overlays';
import type { Overlay } from './overlays';
import { SignedOut } from './signed-out';
import { TopBar } from './top-bar';
import { useShortcuts } from './use-shortcuts';

export function Shell({ children }: { children: ReactNode }): ReactNode {
  const connection = useLiveUpdates();
  const isSignedOut = useSignedOut();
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
      {!isSignedOut && <UrgentNotices connection={connection} />}
      {!isSignedOut && <Notices />}
      <main id="main" className="page-width py-5">
        {isSignedOut ? <SignedOut /> : children}
      </main>
      <Overlays shown={overlay} onShow={setOverlay} />
    </>
  );
}
