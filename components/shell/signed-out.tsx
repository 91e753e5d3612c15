import { LogIn } from 'lucide-react';
import type { ReactNode } from 'react';
import { Button } from '@/components/ui/button';
import { PageHeader } from '@/components/ui/page-header';
import { Panel } from '@/components/ui/panel';
import { EmptyState } from '@/components/ui/states';

/** It waits for a click, or a second tab would undo a sign-out by signing straight back in. */
export function SignedOut(): ReactNode {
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
