import { Keyboard, Settings2 } from 'lucide-react';
import type { ReactNode } from 'react';
import { Menu } from '@/components/ui/menu';
import { usePreferenceChoices } from './use-preference-choices';

export function PreferencesMenu({ onShowShortcuts }: { onShowShortcuts: () => void }): ReactNode {
  const help = { label: 'Keyboard shortcuts', icon: Keyboard, onSelect: onShowShortcuts };
  const groups = [...usePreferenceChoices(), { items: [help] }];
  return <Menu aria-label="Preferences" icon={Settings2} variant="ghost" groups={groups} />;
}
