'use client';

import { QueryClientProvider } from '@tanstack/react-query';
import { LogIn } from 'lucide-react';
import { useState } from 'react';
import type { ReactNode } from 'react';
import { useLiveUpdates, useSignedOut } from '@/components/api/live-updates';
import { createQueryClient } from '@/components/api/request';
import { Button } from '@/components/ui/button';
import { DialogHost } from '@/components/ui/dialog';
import { PageHeader, Panel } from '@/components/ui/panel';
import { PreferencesProvider } from '@/components/ui/preferences';
import { EmptyState } from '@/components/ui/states';
import type { Preferences } from '@/lib/dashboard/preferences';
import { Notices, UrgentNotices } from './notices';
import { Overlays } from './overlays';
import { TopBar } from './top-bar';
import { UrlAdapter } from './url-adapter';
import { useShortcuts } from './use-shortcuts';
import type { Overlay } from './use-shortcuts';

/** This waits for a click. If it redirected by itself, a second tab would undo every sign-out. */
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

interface Props {
  preferences: Preferences;
  children: ReactNode;
}

export function Providers({ preferences, children }: Props): ReactNode {
  const [client] = useState(createQueryClient);
  return (
    <QueryClientProvider client={client}>
      <UrlAdapter>
        <PreferencesProvider initial={preferences}>
          <DialogHost>{children}</DialogHost>
        </PreferencesProvider>
      </UrlAdapter>
    </QueryClientProvider>
  );
}
