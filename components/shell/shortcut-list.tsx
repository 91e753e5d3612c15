import type { ReactNode } from 'react';
import { KeyCap } from '@/components/ui/key-cap';
import { DESTINATIONS } from './destinations';

const SHORTCUTS = [
  { action: 'Open the command palette', keys: ['Ctrl or ⌘', 'K'] },
  { action: 'Search this page', keys: ['/'] },
  { action: 'Next row', keys: ['j'] },
  { action: 'Previous row', keys: ['k'] },
  { action: 'Open the row', keys: ['Enter'] },
  ...DESTINATIONS.map(({ label, key }) => ({ action: `Go to ${label}`, keys: ['g', key] })),
  { action: 'Show these shortcuts', keys: ['?'] },
];

export default function ShortcutList(): ReactNode {
  return (
    <dl className="divide-y">
      {SHORTCUTS.map(({ action, keys }) => (
        <div key={action} className="flex items-center justify-between py-1.5">
          <dt>{action}</dt>
          <dd className="flex gap-1">
            {keys.map((key) => (
              <KeyCap key={key}>{key}</KeyCap>
            ))}
          </dd>
        </div>
      ))}
    </dl>
  );
}
