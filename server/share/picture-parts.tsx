import type { CSSProperties, ReactNode } from 'react';
import type { Headline } from '@/lib/share/headline';
import { LIGHT } from '@/lib/share/palette';
import { drawable } from './fonts';

/** One line, cut short to fit. All text in a picture goes through `drawable`. */
export function Line({ text, style }: { text: string; style?: CSSProperties }): ReactNode {
  const clipped = { overflow: 'hidden', whiteSpace: 'nowrap', textOverflow: 'ellipsis' } as const;
  return <div style={{ ...clipped, ...style }}>{drawable(text)}</div>;
}

export function Pill({ tone, label }: Headline): ReactNode {
  const { fill, text } = LIGHT.tones[tone];
  const shape = { flexShrink: 0, padding: '4px 14px', borderRadius: 8 };
  return <Line text={label} style={{ ...shape, background: fill, color: text, fontWeight: 600 }} />;
}
