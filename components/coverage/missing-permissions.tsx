import { Lock } from 'lucide-react';
import type { ReactNode } from 'react';
import { CommandBlock } from '@/components/ui/command-block';
import type { Controller, KindSummary } from '@/lib/api/overview';
import { namesByNeed, withForbiddenLogs } from '@/lib/dashboard/blind-spots';
import { listed } from '@/lib/text/wording';

export function MissingPermissions({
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
            Run this with the same credentials. It prints the least RBAC that would fix it. New
            permissions are picked up with no restart.
          </p>
          <CommandBlock command={command} />
        </div>
      )}
    </div>
  );
}
