import type { Hue } from '@/lib/dashboard/hues';
import type { ReportedState } from '@/lib/model/verdict';

export const STATE_HUES: Record<ReportedState, Hue> = {
  failed: 'bad',
  progressing: 'busy',
  deleting: 'warn',
  unknown: 'neutral',
  suspended: 'neutral',
  ready: 'good',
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

/** Ready is most of any cluster, so it steps back for the rest to be seen. */
export function stateFill(state: ReportedState): string {
  const fill = SOLID[STATE_HUES[state]];
  return state === 'ready' ? `${fill} opacity-55` : fill;
}
