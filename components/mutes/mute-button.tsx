'use client';

import { BellOff } from 'lucide-react';
import { useState } from 'react';
import type { ReactNode } from 'react';
import { Button } from '@/components/ui/button';
import type { ButtonLook } from '@/components/ui/button';
import { useShowDialog } from '@/components/ui/dialog';
import type { ResourceName } from '@/lib/api/resource';
import type { RuleId } from '@/lib/model/verdict';
import { ruleLabel } from '@/lib/text/wording';
import { describeReach, MuteForm } from './mute-form';
import type { MuteReach } from './mute-form';

interface MuteFindingFormProps {
  rule: RuleId;
  resource: ResourceName;
  onDone: () => void;
}

function reachesOf({ cluster, group, kind, namespace, name }: ResourceName): MuteReach[] {
  if (!namespace)
    return [
      { cluster, group, kind, name },
      { cluster, group, kind },
    ];
  return [
    { cluster, group, kind, namespace, name },
    { cluster, group, kind },
    { cluster, namespace },
  ];
}

function MuteFindingForm({ rule, resource, onDone }: MuteFindingFormProps): ReactNode {
  const [chosen, setChosen] = useState(0);
  const reaches = reachesOf(resource);
  return (
    <MuteForm target={{ rule, ...reaches[chosen] }} onDone={onDone}>
      <fieldset className="min-w-0">
        <legend className="mb-1 font-medium">For</legend>
        <div className="divide-y rounded-md border">
          {reaches.map((reach, index) => (
            <label
              key={index}
              className="flex cursor-pointer items-center gap-2.5 px-2.5 py-2 wrap-anywhere"
            >
              <input
                type="radio"
                name="reach"
                className="shrink-0 accent-accent"
                checked={index === chosen}
                onChange={() => setChosen(index)}
              />
              {describeReach(reach)}
            </label>
          ))}
        </div>
      </fieldset>
    </MuteForm>
  );
}

interface Props extends ButtonLook {
  rule: RuleId;
  resource: ResourceName;
}

/** Mutes a finding's rule for its resource, its kind or its namespace. */
export function MuteButton({ rule, resource, ...look }: Props): ReactNode {
  const show = useShowDialog();
  const open = (): void =>
    show({
      title: `Mute “${ruleLabel(rule)}”`,
      description:
        "A muted finding leaves the overview, with the findings that it explains. It is still checked, and stays on its resource's page.",
      content: (close) => <MuteFindingForm rule={rule} resource={resource} onDone={close} />,
    });
  return (
    <Button icon={BellOff} size="sm" {...look} onClick={open}>
      Mute
    </Button>
  );
}
