'use client';

import { BellOff, Plus } from 'lucide-react';
import { useState } from 'react';
import type { ReactNode } from 'react';
import { useMutes } from '@/components/api/queries';
import { Button } from '@/components/ui/button';
import { Dialog } from '@/components/ui/dialog';
import { Loaded } from '@/components/ui/loaded';
import { PageHeader } from '@/components/ui/page-header';
import { Panel } from '@/components/ui/panel';
import { EmptyState } from '@/components/ui/states';
import type { Mute } from '@/lib/api/mutes';
import { MuteRow } from './mute-row';
import { NewMuteForm } from './new-mute-form';

function MuteList({ mutes }: { mutes: Mute[] }): ReactNode {
  if (mutes.length === 0) {
    return (
      <EmptyState title="Nothing is muted" icon={BellOff}>
        Mute a finding from the overview or its resource’s page when it is known and can wait.
      </EmptyState>
    );
  }
  return (
    <ul aria-label="Mutes" className="divide-y">
      {mutes.map((mute) => (
        <MuteRow key={mute.id} mute={mute} />
      ))}
    </ul>
  );
}

export function Mutes(): ReactNode {
  const [adding, setAdding] = useState(false);
  const close = (): void => setAdding(false);
  const add = (
    <Button icon={Plus} onClick={() => setAdding(true)}>
      New mute
    </Button>
  );
  return (
    <>
      <PageHeader title="Mutes" actions={add}>
        A muted finding leaves the overview. It is still checked, and can still be found.
      </PageHeader>
      <Panel>
        <Loaded query={useMutes()}>{(mutes) => <MuteList mutes={mutes} />}</Loaded>
      </Panel>
      <Dialog
        open={adding}
        onClose={close}
        title="New mute"
        description="It applies wherever every field that you fill in matches."
      >
        <NewMuteForm onDone={close} />
      </Dialog>
    </>
  );
}
