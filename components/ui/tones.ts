import type { Tone } from '@/lib/model/history';
import type { ReportedState, Severity } from '@/lib/model/verdict';

export type Colour = Tone | 'warn';

export const STATE_COLOURS: Record<ReportedState, Colour> = {
  failed: 'bad',
  progressing: 'busy',
  deleting: 'warn',
  unknown: 'neutral',
  suspended: 'neutral',
  ready: 'good',
};

export const SEVERITY_COLOURS: Record<Severity, Colour> = {
  critical: 'bad',
  warning: 'warn',
  info: 'neutral',
};

// Tailwind only finds class names that are written out whole.
export const TEXT: Record<Colour, string> = {
  good: 'text-good',
  busy: 'text-busy',
  warn: 'text-warn',
  bad: 'text-bad',
  neutral: 'text-neutral',
};

export const SOFT: Record<Colour, string> = {
  good: 'bg-good-soft',
  busy: 'bg-busy-soft',
  warn: 'bg-warn-soft',
  bad: 'bg-bad-soft',
  neutral: 'bg-neutral-soft',
};

export const SOLID: Record<Colour, string> = {
  good: 'bg-good-solid',
  busy: 'bg-busy-solid',
  warn: 'bg-warn-solid',
  bad: 'bg-bad-solid',
  neutral: 'bg-neutral-solid',
};

/** Ready is most of any cluster, so it steps back for the rest to be seen. */
export function stateFill(state: ReportedState): string {
  const fill = SOLID[STATE_COLOURS[state]];
  return state === 'ready' ? `${fill} opacity-55` : fill;
}
