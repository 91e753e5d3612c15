// People reuse the URL that works with psql, so `sslmode` means here what it means to libpq. The pg
// driver differs: it never falls back, and even its libpq mode ignores the PGSSL* variables.
import { existsSync, readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import path from 'node:path';
import type pg from 'pg';
import { messageOf, UserError } from '@/server/common/user-error';
import { codeOf } from './connection';

const MODES = ['disable', 'allow', 'prefer', 'require', 'verify-ca', 'verify-full'];
const TLS_PARAMETERS = ['ssl', 'sslmode', 'sslrootcert', 'sslcert', 'sslkey', 'sslpassword'];
/** `ssl=true` is JDBC's spelling, and the others are the pg driver's. */
const OTHER_SPELLINGS: Record<string, string> = {
  true: 'require',
  1: 'require',
  false: 'disable',
  0: 'disable',
  'no-verify': 'require',
};

function settingOf(url: URL, name: string): string | undefined {
  return url.searchParams.get(name) || process.env[`PG${name.toUpperCase()}`] || undefined;
}

function modeOf(url: URL): string {
  const { searchParams } = url;
  const usual = settingOf(url, 'sslrootcert') === 'system' ? 'verify-full' : 'prefer';
  const written =
    searchParams.get('sslmode') ?? searchParams.get('ssl') ?? settingOf(url, 'sslmode') ?? usual;
  const mode = OTHER_SPELLINGS[written] ?? written;
  if (MODES.includes(mode)) return mode;
  throw new UserError(`sslmode must be one of ${MODES.join(', ')}, and not "${written}".`);
}

function fileOf(url: URL, name: string, usualName: string): Buffer | undefined {
  const usual = path.join(homedir(), '.postgresql', usualName);
  const file = settingOf(url, name) ?? (existsSync(usual) ? usual : undefined);
  try {
    return file === undefined ? undefined : readFileSync(file);
  } catch (error) {
    throw new UserError(`Cannot read the database's ${name}: ${messageOf(error)}`);
  }
}

function tlsOptions(url: URL, mode: string): pg.ClientConfig['ssl'] {
  const usesSystemRoots = settingOf(url, 'sslrootcert') === 'system';
  const ca = usesSystemRoots ? undefined : fileOf(url, 'sslrootcert', 'root.crt');
  // Anyone can get a certificate from a public authority, so with those the name must match too.
  const checksName = mode === 'verify-full' || ca === undefined;
  return {
    ca,
    cert: fileOf(url, 'sslcert', 'postgresql.crt'),
    key: fileOf(url, 'sslkey', 'postgresql.key'),
    passphrase: url.searchParams.get('sslpassword') ?? undefined,
    rejectUnauthorized: mode.startsWith('verify') || ca !== undefined || usesSystemRoots,
    ...(!checksName && { checkServerIdentity: () => undefined }),
  };
}

/** The ways to connect that the URL allows, with and without TLS, in the order to try them. */
export function waysToConnect(url: URL): pg.ClientConfig[] {
  const host = url.searchParams.get('host') ?? decodeURIComponent(url.hostname);
  const mode = host.startsWith('/') ? 'disable' : modeOf(url);
  // What the URL says of TLS would override `ssl`.
  const rest = new URL(url);
  for (const name of TLS_PARAMETERS)
    if (rest.searchParams.has(name)) rest.searchParams.delete(name);
  const plain = { connectionString: rest.href, ssl: false };
  if (mode === 'disable') return [plain];
  const encrypted = { ...plain, ssl: tlsOptions(url, mode) };
  if (mode === 'allow') return [plain, encrypted];
  return mode === 'prefer' ? [encrypted, plain] : [encrypted];
}

/** pg_hba.conf has no line for this way of connecting. */
const NOT_ADMITTED = '28000';

/** A certificate that fails its check is no reason to go on without TLS, though libpq would. */
export async function connectFirst<Way, Connection>(
  ways: Way[],
  connect: (way: Way) => Promise<Connection>,
): Promise<Connection> {
  const [way, ...others] = ways;
  try {
    return await connect(way as Way);
  } catch (error) {
    const hasNoTls = messageOf(error).includes('does not support SSL');
    if (others.length === 0 || !(hasNoTls || codeOf(error) === NOT_ADMITTED)) throw error;
    return connectFirst(others, connect);
  }
}
