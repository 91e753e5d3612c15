import { Snowflake } from 'lucide-react';
import Link from 'next/link';
import { useState } from 'react';
import type { ReactNode } from 'react';
import { useSession } from '@/components/api/queries';
import { Button } from '@/components/ui/button';
import { InlineError } from '@/components/ui/states';
import { SNAPSHOTS_PATH } from '@/lib/dashboard/links';

interface Props {
  isPending: boolean;
  error: Error | null;
  onFreeze: (note: string) => void;
}

export function FreezeForm({ isPending, error, onFreeze }: Props): ReactNode {
  const [note, setNote] = useState('');
  const offersAnonymousLinks = Boolean(useSession().data?.anonymousLinks.length);
  return (
    <div className="grid grid-cols-1 gap-1.5">
      <div className="flex items-baseline justify-between gap-4">
        <h3 className="font-medium">Snapshot</h3>
        <Link href={SNAPSHOTS_PATH} prefetch={false} className="link text-xs">
          Earlier snapshots
        </Link>
      </div>
      <div className="flex items-start gap-2">
        <textarea
          aria-label="Note"
          placeholder="Add a note (optional)"
          rows={1}
          maxLength={2000}
          value={note}
          onChange={(event) => setNote(event.target.value)}
          className="field max-h-40 flex-1 resize-none py-[5px] field-sizing-content"
        />
        <Button
          icon={Snowflake}
          disabled={isPending}
          onClick={() => onFreeze(note.trim())}
          className="w-26"
        >
          Freeze
        </Button>
      </div>
      <p className="text-xs text-faint">
        A snapshot keeps what you see now, even after the history has expired. Everyone who may see
        all that is in it can read your note.
        {offersAnonymousLinks && ' So can anyone with a link to it that needs no sign-in.'}
      </p>
      <InlineError error={error} />
    </div>
  );
}
