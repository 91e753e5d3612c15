import type { Tone } from '@/lib/model/history';

/** A tone, or the colour of a warning. */
export type Hue = Tone | 'warn';

export const SEVERITY_HUES = { critical: 'bad', warning: 'warn', info: 'neutral' } as const;
export const LEVEL_HUES = { error: 'bad', warning: 'warn', info: 'neutral' } as const;
