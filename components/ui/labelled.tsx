import type { ReactNode } from 'react';

/** A form control under its label. */
export function Labelled({ label, children }: { label: string; children: ReactNode }): ReactNode {
  return (
    <label className="grid min-w-0 gap-1">
      <span className="font-medium">{label}</span>
      {children}
    </label>
  );
}
