import type { z } from 'zod';
import { HttpProblem } from '@/server/web/problem';

const MAX_BODY_BYTES = 64 * 1024;

/** An empty parameter is one left out, except that the core API group has an empty name. */
const MAY_BE_EMPTY = ['group'];

function validated<T>(schema: z.ZodType<T>, value: unknown): T {
  const result = schema.safeParse(value);
  if (result.success) return result.data;
  const faults = result.error.issues.map(({ path, message }) =>
    path.length > 0 ? `${path.join('.')}: ${message}` : message,
  );
  throw new HttpProblem(400, faults.join('; '));
}

export function readQuery<T>(request: Request, schema: z.ZodType<T>): T {
  const parameters = [...new URL(request.url).searchParams];
  const given = parameters.filter(([name, value]) => value !== '' || MAY_BE_EMPTY.includes(name));
  return validated(schema, Object.fromEntries(given));
}

export async function readBody<T>(request: Request, schema: z.ZodType<T>): Promise<T> {
  const text = await readText(request);
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch {
    throw new HttpProblem(400, 'The body is not JSON.');
  }
  return validated(schema, value);
}

/** Counts as it reads, because a chunked body states no length. */
async function readText(request: Request): Promise<string> {
  const reader = request.body?.getReader();
  const chunks: Uint8Array[] = [];
  let length = 0;
  for (let next = await reader?.read(); next?.value; next = await reader?.read()) {
    length += next.value.length;
    if (length > MAX_BODY_BYTES) {
      const detail = `The body is over ${MAX_BODY_BYTES / 1024} KiB.`;
      throw new HttpProblem(413, detail, { connection: 'close' });
    }
    chunks.push(next.value);
  }
  return Buffer.concat(chunks).toString();
}
