import { ArrowRight, SquareTerminal } from 'lucide-react';
import type { LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';
import { CommandBlock } from '@/components/ui/command-block';
import type { RuleId } from '@/lib/model/verdict';
import { RULES } from '@/lib/rules/all-rules';

interface Props {
  icon: LucideIcon;
  label: string;
  children: ReactNode;
}

function Step({ icon: Icon, label, children }: Props): ReactNode {
  return (
    <div className="grid grid-cols-1 gap-x-3 gap-y-1 @xl:grid-cols-[5.25rem_minmax(0,1fr)]">
      <p className="flex items-center gap-2 text-xs font-medium whitespace-nowrap text-muted @xl:h-8.5">
        <Icon aria-hidden className="size-3.5 shrink-0" /> {label}
      </p>
      {children}
    </div>
  );
}

export function Confirmation({ command }: { command: string }): ReactNode {
  return (
    <Step icon={SquareTerminal} label="Confirm it">
      <CommandBlock command={command} />
    </Step>
  );
}

export function NextStep({ rule }: { rule: RuleId }): ReactNode {
  return (
    <Step icon={ArrowRight} label="Next step">
      <p className="rounded-md bg-accent-soft px-2.75 py-[7px]">{RULES[rule].nextStep}</p>
    </Step>
  );
}
