import { afterEach, expect, it, vi } from 'vitest';
import { reportSaying } from '@/lib/share/test-content';
import { drawable } from './fonts';
import { drawPicture } from './picture';

afterEach(() => vi.unstubAllGlobals());

async function addressesAskedFor(text: string): Promise<string[]> {
  const asked = [];
  const { fetch } = globalThis;
  vi.stubGlobal('fetch', (url) => {
    if (String(url).startsWith('data:')) return fetch(url);
    asked.push(String(url));
    return Promise.reject(new Error('offline'));
  });
  const png = Buffer.from(await drawPicture(reportSaying(text)));
  expect([png.toString('latin1', 1, 4), png.readUInt32BE(16), png.readUInt32BE(20)]).toEqual([
    'PNG',
    1200,
    630,
  ]);
  return asked;
}

it('draws emoji and scripts that its fonts lack with no network', async () => {
  expect(await addressesAskedFor('⚠ 失败 ✓ σφάλμα 🔥 👩‍🚒 © ® 1️⃣ ошибка')).toEqual([]);
});

it('has a glyph for every character that it lets through', async () => {
  const characters = Array.from({ length: 0x3000 }, (_, code) => String.fromCharCode(code));
  const kept = characters.filter((character) => drawable(character) === character).join('');
  for (const part of kept.match(/.{1,250}/g)) expect(await addressesAskedFor(part)).toEqual([]);
});

it('replaces only what it cannot draw', () => {
  expect(drawable('Zażółć 失败\nошибка ✓')).toBe('Zażółć ? ошибка ?');
});
