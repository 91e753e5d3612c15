import type { Hue } from '@/lib/dashboard/hues';
import type { ShownState } from '@/lib/dashboard/shown-state';

export const STATE_HUES: Record<ShownState, Hue> = {
  failed: 'bad',
  progressing: 'busy',
  deleting: 'warn',
  unknown: 'neutral',
  suspended: 'neutral',
  ready: 'good',
  pending: 'warn',
  configuration: 'neutral',
};

// Tailwind only finds class names that are written out whole.
export const TEXT: Record<Hue, string> = {
  good: 'text-good',
  busy: 'text-busy',
  warn: 'text-warn',
  bad: 'text-bad',
  neutral: 'text-neutral',
};

export const SOFT: Record<Hue, string> = {
  good: 'bg-good-soft',
  busy: 'bg-busy-soft',
  warn: 'bg-warn-soft',
  bad: 'bg-bad-soft',
  neutral: 'bg-neutral-soft',
};

export const SOLID: Record<Hue, string> = {
  good: 'bg-good-solid',
  busy: 'bg-busy-solid',
  warn: 'bg-warn-solid',
  bad: 'bg-bad-solid',
  neutral: 'bg-neutral-solid',
};

/** Most of a cluster is ready or is configuration, so those are paler, for the rest to stand out. */
export function stateFill(state: ShownState): string {
  const fill = SOLID[STATE_HUES[state]];
  return state === 'ready' || state === 'configuration' ? `${fill} opacity-55` : fill;
}
