import { useState } from 'react';
import type { ReactNode } from 'react';
import type { ResourceName } from '@/lib/api/resource';
import type { RuleId } from '@/lib/model/verdict';
import { MuteForm } from './mute-form';
import { describeReach } from './mute-reach';
import type { MuteReach } from './mute-reach';

interface Props {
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

export default function MuteFindingForm({ rule, resource, onDone }: Props): ReactNode {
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
