import { messageOf, UserError } from '@/server/common/user-error';
import { codeOf } from './connection';

/** The socket's own codes, and PostgreSQL's for a broken connection, a shutdown and a start. */
const UNREACHABLE = /^(E[A-Z_]+$|08|57P|53300)/;
const CONNECTION_LOST = /Connection terminated|not queryable|timeout|SSL|certificate/i;
/** A refused password, no such database, no right to it, and a standby. */
const REFUSED = /^(28|3D|3F|42501|25006)/;

/** Words a fault of the server for the user. Any other error is returned as it is. */
export function explainPostgresError(error: unknown, label: string): unknown {
  if (error instanceof UserError) return error;
  const explained = (text: string): UserError => new UserError(text, { cause: error });
  const [code, message] = [codeOf(error), messageOf(error)];
  if (code === '53100')
    return explained(`The disk of ${label} is full. Free some space; nothing was lost.`);
  if (code.startsWith('XX00')) return explained(`${label} is corrupt: ${message}`);
  if (REFUSED.test(code) || message.startsWith('SASL'))
    return explained(`${label} refused: ${message}`);
  if (UNREACHABLE.test(code) || CONNECTION_LOST.test(message)) {
    return explained(`Cannot reach ${label}: ${message || code}`);
  }
  return error;
}
