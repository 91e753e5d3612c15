import { readFileSync } from 'node:fs';
import path from 'node:path';
import * as z from 'zod';
import { UserError } from '@/server/common/user-error';

const WHERE_FROM =
  'expected { file: PATH } or { env: VARIABLE }, to keep the value out of this file';

/** Where a credential is kept. */
export const secretSourceSchema = z
  .strictObject(
    { file: z.string().min(1).optional(), env: z.string().regex(/^\w+$/).optional() },
    WHERE_FROM,
  )
  .refine(({ file, env }) => (file === undefined) !== (env === undefined), WHERE_FROM);

export type SecretSource = z.infer<typeof secretSourceSchema>;

/** A relative path is taken from the config file's folder. No error holds the value. */
export function readSecret({ file, env = '' }: SecretSource, what: string, config = '.'): string {
  const location = file && path.resolve(path.dirname(config), file);
  let value: string | undefined;
  try {
    value = location ? readFileSync(location, 'utf8') : process.env[env];
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    // A value that was pasted in place of its path must not be repeated.
    const named = file?.includes('://') ? 'its file' : location;
    throw new UserError(`${what} cannot be read from ${named}: ${code}`);
  }
  if (!value?.trim())
    throw new UserError(`${what} is missing: ${location ?? env} is empty or unset`);
  return value.trim();
}
