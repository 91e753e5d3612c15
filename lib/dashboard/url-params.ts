/**
 * What a page shows is all in its URL, so that any view can be shared as a link. nuqs keeps the URL
 * and React in step, and these parsers say how values are written. Chats cut links short and people
 * edit them, so a value that cannot be read is ignored.
 */
import { createParser } from 'nuqs/server';
import { formatTime, parseTime } from '@/lib/model/time';

export const parseAsText = createParser({ parse: (text) => text || null, serialize: String });

export const parseAsTime = createParser({
  parse: (text) => parseTime(text) ?? null,
  serialize: formatTime,
});

/** nuqs gives null for what is absent, where the rest of the code leaves the key out. */
export function withoutNulls<Values extends object>(
  values: Values,
): { [Name in keyof Values]?: NonNullable<Values[Name]> } {
  return Object.fromEntries(Object.entries(values).filter(([, value]) => value !== null)) as object;
}

/** nuqs leaves characters such as `|` unescaped, at which a chat would end the link. */
export function escapeQuery(query: string): string {
  return new URLSearchParams(query).toString().replaceAll('%3A', ':');
}
