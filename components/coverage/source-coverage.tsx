import { ListChecks, Lock } from 'lucide-react';
import { useState } from 'react';
import type { ReactNode } from 'react';
import { useRemoveSources } from '@/components/api/mutations';
import { useSession } from '@/components/api/queries';
import { Badge } from '@/components/ui/badge';
import { Button } from '@/components/ui/button';
import { CommandBlock } from '@/components/ui/command-block';
import { Dialog } from '@/components/ui/dialog';
import { Panel } from '@/components/ui/panel';
import { InlineError } from '@/components/ui/states';
import { Timestamp } from '@/components/ui/time';
import type { Controller, KindSummary, Source } from '@/lib/api/overview';
import { namesByNeed, withForbiddenLogs } from '@/lib/dashboard/blind-spots';
import type { Hue } from '@/lib/dashboard/hues';
import type { SourceState } from '@/lib/model/observation';
import { counted, listed } from '@/lib/text/wording';
import { KindPicker } from './kind-picker';
import { KindTable } from './kind-table';

function MissingPermissions({
  kinds,
  controllers,
  command,
}: {
  kinds: KindSummary[];
  controllers: Controller[];
  /** Absent for a reader who may not see the whole cluster. */
  command: string | undefined;
}): ReactNode {
  const forbidden = namesByNeed(kinds.filter(({ state }) => state === 'forbidden'));
  const unlogged = withForbiddenLogs(controllers);
  const namespaces = [...new Set(unlogged.map(({ namespace }) => namespace))];
  if (forbidden.length === 0 && namespaces.length === 0) return null;

  return (
    <div className="grid grid-cols-1 gap-x-8 gap-y-2 border-b bg-warn-soft px-4 py-3 wrap-anywhere lg:grid-cols-2">
      <div>
        <h3 className="flex items-center gap-1.5 font-semibold text-warn">
          <Lock aria-hidden className="size-3.5" /> Crosscheck lacks some permissions
        </h3>
        <ul className="mt-1 list-disc pl-5">
          {forbidden.length > 0 && <li>To get, list and watch {listed(forbidden)}</li>}
          {namespaces.length > 0 && <li>To get pods/log in {listed(namespaces)}</li>}
        </ul>
      </div>
      {command && (
        <div>
          <p className="mb-1.5 text-muted">
            Run this with the same credentials. It prints the smallest role that would fix this. New
            permissions are picked up with no restart.
          </p>
          <CommandBlock command={command} />
        </div>
      )}
    </div>
  );
}

function RetireButton({ source }: { source: Source }): ReactNode {
  const [asking, setAsking] = useState(false);
  const close = (): void => setAsking(false);
  const retire = useRemoveSources();
  return (
    <>
      <Button size="sm" onClick={() => setAsking(true)}>
        Retire
      </Button>
      <Dialog
        open={asking}
        onClose={close}
        title={`Retire ${source.cluster}?`}
        description="Do this for a cluster that is gone for good. Its findings close as no longer observed, and its history stays."
      >
        <InlineError error={retire.error} />
        <div className="mt-4 flex justify-end gap-2">
          <Button onClick={close}>Cancel</Button>
          <Button
            variant="danger"
            disabled={retire.isPending}
            onClick={() => retire.mutate([source.key], { onSuccess: close })}
          >
            Retire cluster
          </Button>
        </div>
      </Dialog>
    </>
  );
}

const STATES: Record<SourceState, [string, Hue]> = {
  connecting: ['Connecting', 'busy'],
  live: ['Live', 'good'],
  stale: ['Stale', 'warn'],
  capture: ['Capture', 'neutral'],
};

interface Props {
  source: Source;
  kinds: KindSummary[];
  controllers: Controller[];
}

export function SourceCoverage({ source, kinds, controllers }: Props): ReactNode {
  const [picking, setPicking] = useState(false);
  const close = (): void => setPicking(false);
  const [words, colour] = STATES[source.state];
  const isAdmin = useSession().data?.admin;
  const isCapture = source.state === 'capture';

  const note = (
    <span className="flex flex-wrap items-center gap-x-2">
      <Badge colour={colour}>{words}</Badge>
      <span>
        {isCapture ? 'as of' : 'since'} <Timestamp at={isCapture ? source.now : source.since} /> ·{' '}
        {counted(source.resources, 'resource')}
        {source.selection && ' · kinds chosen here'}
      </span>
    </span>
  );
  const actions = !isCapture && isAdmin && (
    <>
      {source.state === 'stale' && <RetireButton source={source} />}
      <Button size="sm" icon={ListChecks} onClick={() => setPicking(true)}>
        Choose kinds
      </Button>
    </>
  );

  return (
    <Panel title={source.cluster} note={note} actions={actions} className="overflow-clip">
      {source.why && <p className="border-b px-4 py-2.5 text-warn wrap-anywhere">{source.why}</p>}
      <MissingPermissions command={source.doctorCommand} kinds={kinds} controllers={controllers} />
      <KindTable source={source} kinds={kinds} controllers={controllers} />
      <Dialog
        open={picking}
        onClose={close}
        wide
        title={`Kinds to watch on ${source.cluster}`}
        description="The choice takes effect at once, is kept over restarts, and overrides the command line."
      >
        <KindPicker source={source} kinds={kinds} onDone={close} />
      </Dialog>
    </Panel>
  );
}
