import { EyeOff } from 'lucide-react';
import type { ReactNode } from 'react';
import { CommandBlock } from '@/components/ui/command-block';
import type { Resource } from '@/lib/api/resource';
import { Fold } from './fold';

export function Unchecked({ unchecked }: Pick<Resource, 'unchecked'>): ReactNode {
  if (unchecked.length === 0) return null;
  const commands = [...new Set(unchecked.flatMap(({ command }) => command ?? []))];
  return (
    <div className="rounded-md border border-dashed border-line-strong px-3 py-2 text-xs">
      <h4 className="mb-1 flex items-center gap-1.5 font-medium">
        <EyeOff aria-hidden className="size-3.5 text-muted" /> Could not be checked
      </h4>
      <ul className="grid grid-cols-1 gap-0.5">
        {unchecked.map(({ what, why }, index) => (
          <li key={index} className="wrap-anywhere first-letter:uppercase">
            {what}: <span className="text-muted">{why}</span>
          </li>
        ))}
      </ul>
      {commands.length > 0 && (
        <Fold summary="How to collect it" className="mt-0.5 -mb-1 font-medium">
          <div className="grid grid-cols-1 gap-1.5 font-normal">
            {commands.map((command) => (
              <CommandBlock key={command} command={command} />
            ))}
          </div>
        </Fold>
      )}
    </div>
  );
}
