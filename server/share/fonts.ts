import { readFile } from 'node:fs/promises';
import { fileURLToPath } from 'node:url';
import { oneLine } from '@/lib/share/plain-text';

interface Font {
  name: string;
  weight: 400 | 600;
  data: Buffer;
}

// The bundler copies each of these into the build, so they need no package at run time.
const FILES = [
  [
    'Inter',
    400,
    new URL(
      '../../node_modules/@fontsource/inter/files/inter-latin-400-normal.woff',
      import.meta.url,
    ),
  ],
  [
    'Inter',
    600,
    new URL(
      '../../node_modules/@fontsource/inter/files/inter-latin-600-normal.woff',
      import.meta.url,
    ),
  ],
  [
    'Inter Extended',
    400,
    new URL(
      '../../node_modules/@fontsource/inter/files/inter-latin-ext-400-normal.woff',
      import.meta.url,
    ),
  ],
  [
    'Inter Cyrillic',
    400,
    new URL(
      '../../node_modules/@fontsource/inter/files/inter-cyrillic-400-normal.woff',
      import.meta.url,
    ),
  ],
] as const;

let loading: Promise<Font[]> | undefined;

export function loadFonts(): Promise<Font[]> {
  loading ??= Promise.all(
    FILES.map(async ([name, weight, url]) => ({
      name,
      weight,
      data: await readFile(fileURLToPath(url.href)),
    })),
  );
  return loading;
}

const NOT_IN_FONTS = /[^ -~¡-¨ª-¬¯-ňŊ-žЀ-џҐґ–—‘’“”•…€]+/gu;

/** For a glyph that its fonts lack, next/og would ask the internet, and emoji it always asks for. */
export function drawable(text: string, limit = 300): string {
  return oneLine(text.normalize('NFKC').replaceAll('→', '->'), limit).replace(NOT_IN_FONTS, '?');
}
