'use client';

import { createContext, use, useMemo, useState, useSyncExternalStore } from 'react';
import type { ReactNode } from 'react';
import { DAY, SECOND } from '@/lib/model/time';
import { preferenceCookie } from '@/lib/dashboard/preferences';
import type { Preferences, Zone } from '@/lib/dashboard/preferences';

interface PreferenceControls extends Preferences {
  prefer<Name extends keyof Preferences>(name: Name, value: Preferences[Name]): void;
}

const COOKIE_SECONDS = (365 * DAY) / SECOND;

const PreferencesContext = createContext<PreferenceControls>({
  theme: 'system',
  zone: 'utc',
  prefer: () => undefined,
});

function remember(name: keyof Preferences, value: string): void {
  document.cookie = `${preferenceCookie(name)}=${value}; path=/; max-age=${COOKIE_SECONDS}; samesite=lax`;
  if (name === 'theme') document.documentElement.dataset.theme = value;
}

export function PreferencesProvider(props: {
  initial: Preferences;
  children: ReactNode;
}): ReactNode {
  const [preferences, setPreferences] = useState(props.initial);
  const controls = useMemo<PreferenceControls>(
    () => ({
      ...preferences,
      prefer(name, value) {
        remember(name, value);
        setPreferences((previous) => ({ ...previous, [name]: value }));
      },
    }),
    [preferences],
  );
  return <PreferencesContext value={controls}>{props.children}</PreferencesContext>;
}

export function usePreferences(): PreferenceControls {
  return use(PreferencesContext);
}

const neverChanges = () => () => undefined;

/** The zone to show times in. The server does not know the reader's, so its HTML is in UTC. */
export function useZone(): Zone {
  const { zone } = usePreferences();
  return useSyncExternalStore(
    neverChanges,
    () => zone,
    () => 'utc',
  );
}
