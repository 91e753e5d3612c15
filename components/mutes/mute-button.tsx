'use client';

import { BellOff } from 'lucide-react';
import { lazy, useState } from 'react';
import type { ReactNode } from 'react';
import { Button } from '@/components/ui/button';
import type { ButtonLook } from '@/components/ui/button';
import { Dialog } from '@/components/ui/dialog';
import type { ResourceName } from '@/lib/api/resource';
import type { RuleId } from '@/lib/model/verdict';
import { ruleLabel } from '@/lib/text/wording';

const MuteFindingForm = lazy(() => import('./mute-finding-form'));

interface Props extends ButtonLook {
  rule: RuleId;
  resource: ResourceName;
}

/** Mutes a finding's rule for its resource, its kind or its namespace. */
export function MuteButton({ rule, resource, ...look }: Props): ReactNode {
  const [open, setOpen] = useState(false);
  const close = (): void => setOpen(false);
  return (
    <>
      <Button icon={BellOff} size="sm" {...look} onClick={() => setOpen(true)}>
        Mute
      </Button>
      <Dialog
        open={open}
        onClose={close}
        title={`Mute “${ruleLabel(rule)}”`}
        description="A muted finding leaves the overview. It is still checked, and stays on its resource's page."
      >
        <MuteFindingForm rule={rule} resource={resource} onDone={close} />
      </Dialog>
    </>
  );
}
