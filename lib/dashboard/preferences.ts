const THEMES = ['system', 'light', 'dark'] as const;
const ZONES = ['local', 'utc'] as const;

export type Zone = (typeof ZONES)[number];

export interface Preferences {
  theme: (typeof THEMES)[number];
  zone: Zone;
}

/** Preferences are cookies, so that the server's HTML already has the right theme. */
export function preferenceCookie(preference: keyof Preferences): string {
  return `crosscheck-${preference}`;
}

export function readPreferences(cookie: (name: string) => string | undefined): Preferences {
  return {
    theme: THEMES.find((theme) => theme === cookie(preferenceCookie('theme'))) ?? 'system',
    zone: ZONES.find((zone) => zone === cookie(preferenceCookie('zone'))) ?? 'local',
  };
}
