import { useState } from 'react';
import type { ReactNode } from 'react';
import { Labelled } from '@/components/ui/labelled';
import { RULE_IDS } from '@/lib/model/verdict';
import type { RuleId } from '@/lib/model/verdict';
import { ruleLabel } from '@/lib/text/wording';
import { MuteForm } from './mute-form';
import { describeReach } from './mute-reach';
import type { MuteReach } from './mute-reach';

const FIELDS = { cluster: 'Cluster', namespace: 'Namespace', kind: 'Kind', name: 'Name' };

export function NewMuteForm({ onDone }: { onDone: () => void }): ReactNode {
  const [rule, setRule] = useState<RuleId>('missing-reference');
  const [reach, setReach] = useState<MuteReach>({});
  return (
    <MuteForm target={{ rule, ...reach }} onDone={onDone}>
      <Labelled label="Rule">
        <select
          className="field"
          value={rule}
          onChange={({ target }) => setRule(target.value as RuleId)}
        >
          {RULE_IDS.toSorted().map((id) => (
            <option key={id} value={id}>
              {ruleLabel(id)}
            </option>
          ))}
        </select>
      </Labelled>
      <div className="grid grid-cols-2 gap-4">
        {Object.entries(FIELDS).map(([field, label]) => (
          <Labelled key={field} label={label}>
            <input
              className="field"
              placeholder="Any"
              autoCapitalize="off"
              spellCheck={false}
              onChange={({ target }) =>
                setReach({ ...reach, [field]: target.value.trim() || undefined })
              }
            />
          </Labelled>
        ))}
      </div>
      <p className="rounded-md bg-sunken px-2.5 py-1.5 text-muted wrap-anywhere">
        Applies to: {describeReach(reach)}
      </p>
    </MuteForm>
  );
}
