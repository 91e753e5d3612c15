'use client';

import { LogIn } from 'lucide-react';
import { useState } from 'react';
import type { ReactNode } from 'react';
import { useLiveUpdates } from '@/components/api/live-updates';
import { useSignedOut } from '@/components/api/query-failures';
import { Button } from '@/components/ui/button';
import { PageHeader } from '@/components/ui/page-header';
import { Panel } from '@/components/ui/panel';
import { EmptyState } from '@/components/ui/states';
import { Notices, UrgentNotices } from './notices';
import { Overlays } from './overlays';
import { TopBar } from './top-bar';
import { useShortcuts } from './use-shortcuts';
import type { Overlay } from './use-shortcuts';

/** It waits for a click, or a second tab would undo a sign-out by signing straight back in. */
function SignedOut(): ReactNode {
  const signIn = (
    <Button variant="primary" onClick={() => location.reload()}>
      Sign in again
    </Button>
  );
  return (
    <div role="alert">
      <PageHeader title="Signed out" />
      <Panel>
        <EmptyState title="Your session has ended" icon={LogIn} colour="warn" action={signIn}>
          Signing in brings you back to this page.
        </EmptyState>
      </Panel>
    </div>
  );
}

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
