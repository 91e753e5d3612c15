import { Clock, Globe, Monitor, Moon, Sun } from 'lucide-react';
import type { MenuItem } from '@/components/ui/opened-menu';
import { usePreferences } from '@/components/ui/preferences';

const THEME_CHOICES = [
  { value: 'system', label: 'System', icon: Monitor },
  { value: 'light', label: 'Light', icon: Sun },
  { value: 'dark', label: 'Dark', icon: Moon },
] as const;

const ZONE_CHOICES = [
  { value: 'local', label: 'Local time', icon: Clock },
  { value: 'utc', label: 'UTC', icon: Globe },
] as const;

export function usePreferenceChoices(): { label: string; items: MenuItem[] }[] {
  const { theme, zone, prefer } = usePreferences();
  const themes = THEME_CHOICES.map(({ value, ...look }) => ({
    ...look,
    checked: value === theme,
    onSelect: () => prefer('theme', value),
  }));
  const zones = ZONE_CHOICES.map(({ value, ...look }) => ({
    ...look,
    checked: value === zone,
    onSelect: () => prefer('zone', value),
  }));
  return [
    { label: 'Theme', items: themes },
    { label: 'Times', items: zones },
  ];
}
