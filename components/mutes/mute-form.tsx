import { useState } from 'react';
import type { ReactNode, SyntheticEvent } from 'react';
import { useAddMute } from '@/components/api/mutations';
import { Button } from '@/components/ui/button';
import { Labelled } from '@/components/ui/labelled';
import { InlineError } from '@/components/ui/states';
import type { MuteRequest } from '@/lib/api/mutes';
import { formatTime, parseDuration } from '@/lib/model/time';

export type MuteReach = Pick<MuteRequest, 'cluster' | 'group' | 'kind' | 'namespace' | 'name'>;

/** What a mute covers, in words: "Every Shovel in namespace shop on prod". */
export function describeReach({ cluster, group, kind, namespace, name }: MuteReach): string {
  const noun = kind ?? 'resource';
  const words = [name === undefined ? `Every ${noun}` : `${kind ?? 'Anything named'} ${name}`];
  if (group && !kind) words.push(`of ${group}`);
  if (namespace) words.push(`in namespace ${namespace}`);
  if (cluster) words.push(`on ${cluster}`);
  return words.join(' ');
}

const EXPIRIES = {
  '1h': 'In 1 hour',
  '8h': 'In 8 hours',
  '1d': 'In 1 day',
  '7d': 'In 1 week',
  '30d': 'In 30 days',
  never: 'Never',
};

interface Props {
  target: Omit<MuteRequest, 'reason' | 'expires'>;
  /** Why the target cannot be muted. It is said when the form is sent. */
  refusal?: string;
  onDone: () => void;
  /** The fields that choose the target. */
  children: ReactNode;
}

export function MuteForm({ target, refusal, onDone, children }: Props): ReactNode {
  const [reason, setReason] = useState('');
  const [expiry, setExpiry] = useState('1d');
  const [wasSent, setSent] = useState(false);
  const addMute = useAddMute();

  function submit(event: SyntheticEvent): void {
    event.preventDefault();
    setSent(true);
    if (refusal) return;
    const length = parseDuration(expiry);
    const expires = length === undefined ? undefined : formatTime(Date.now() + length);
    addMute.mutate({ ...target, reason, expires }, { onSuccess: onDone });
  }

  return (
    <form onSubmit={submit} className="grid gap-4">
      {children}
      <div className="grid gap-4 sm:grid-cols-[1fr_9rem]">
        <Labelled label="Reason">
          <input
            required
            pattern=".*\S.*"
            maxLength={500}
            className="field"
            placeholder="For whoever is on call next"
            value={reason}
            onChange={(event) => setReason(event.target.value)}
          />
        </Labelled>
        <Labelled label="Expires">
          <select
            className="field"
            value={expiry}
            onChange={(event) => setExpiry(event.target.value)}
          >
            {Object.entries(EXPIRIES).map(([value, label]) => (
              <option key={value} value={value}>
                {label}
              </option>
            ))}
          </select>
        </Labelled>
      </div>
      <InlineError error={wasSent && refusal ? new Error(refusal) : addMute.error} />
      <div className="flex justify-end gap-2">
        <Button onClick={onDone}>Cancel</Button>
        <Button type="submit" variant="primary" disabled={addMute.isPending}>
          Mute
        </Button>
      </div>
    </form>
  );
}
