import { headers } from 'next/headers';
import { cache } from 'react';
import { readerFor } from './runtime';
import type { Reader } from './runtime';

/** Whoever asked for the page that Next.js is rendering. */
export const currentReader: () => Promise<Reader> = cache(async () => readerFor(await headers()));
