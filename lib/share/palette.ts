import type { Hue } from '@/lib/dashboard/hues';

export interface Palette {
  page: string;
  panel: string;
  line: string;
  text: string;
  muted: string;
  accent: string;
  shade: string;
  hatch: string;
  tones: Record<Hue, { fill: string; edge: string; text: string }>;
}

/** For the picture and the HTML file, which cannot load the dashboard's style sheet. */
export const LIGHT: Palette = {
  page: '#f7f7f8',
  panel: '#ffffff',
  line: '#e5e6ea',
  text: '#17181c',
  muted: '#50545f',
  accent: '#4148c9',
  shade: 'rgba(224, 69, 76, 0.08)',
  hatch: 'rgba(101, 106, 118, 0.25)',
  tones: {
    good: { fill: '#dbf0e4', edge: '#45b079', text: '#166c3f' },
    busy: { fill: '#dfebfb', edge: '#4b93e8', text: '#175cb5' },
    warn: { fill: '#fbedcb', edge: '#e39b17', text: '#8a5200' },
    bad: { fill: '#fbdede', edge: '#e0454c', text: '#a81f2b' },
    neutral: { fill: '#e9eaed', edge: '#a5a9b4', text: '#50545f' },
  },
};

export const DARK: Palette = {
  page: '#0d0e11',
  panel: '#15161a',
  line: '#272a31',
  text: '#ebecf0',
  muted: '#adb1bc',
  accent: '#9ea6ff',
  shade: 'rgba(229, 84, 90, 0.1)',
  hatch: 'rgba(144, 149, 161, 0.22)',
  tones: {
    good: { fill: '#173224', edge: '#379a66', text: '#62cf93' },
    busy: { fill: '#182a43', edge: '#4587d6', text: '#7fb6f7' },
    warn: { fill: '#382b13', edge: '#d29526', text: '#ecb653' },
    bad: { fill: '#421d21', edge: '#e5545a', text: '#ff8f8f' },
    neutral: { fill: '#282a31', edge: '#626773', text: '#adb1bc' },
  },
};
