import clsx from 'clsx';
import { ChevronDown } from 'lucide-react';
import type { ReactNode } from 'react';

interface Props<Value extends string> {
  label: string;
  value: Value | undefined;
  choices: [value: Value, label: string][];
  /** What choosing nothing is called. */
  unset?: string;
  className?: string;
  onChange: (value: Value | undefined) => void;
}

/** A chip over a native select, which brings type-ahead and a phone's own picker. */
export function ChoiceFilter<Value extends string>({
  label,
  value,
  choices,
  unset = 'Any',
  className,
  onChange,
}: Props<Value>): ReactNode {
  const chosen = choices.find(([choice]) => choice === value);
  return (
    <div
      className={clsx(
        'relative flex h-8 max-w-72 items-center gap-1 rounded-md border pr-1.5 pl-2.5 outline-accent has-focus-visible:outline-2',
        value
          ? 'border-accent/40 bg-accent-soft text-accent'
          : 'border-line-strong bg-surface text-muted hover:text-ink',
        className,
      )}
    >
      <span aria-hidden className="truncate">
        {label}
        {value && <span className="font-medium">: {chosen?.[1] ?? value}</span>}
      </span>
      <ChevronDown aria-hidden className="size-3.5 shrink-0" />
      <select
        aria-label={label}
        value={value ?? ''}
        onChange={({ target }) =>
          onChange(choices.find(([choice]) => choice === target.value)?.[0])
        }
        className="absolute inset-0 w-full cursor-pointer bg-surface text-lg text-ink opacity-0 sm:text-sm"
      >
        <option value="">{unset}</option>
        {value && !chosen && <option>{value}</option>}
        {choices.map(([choice, text]) => (
          <option key={choice} value={choice}>
            {text}
          </option>
        ))}
      </select>
    </div>
  );
}
