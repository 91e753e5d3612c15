import { messageOf, UserError } from '@/server/common/user-error';
import { codeOf } from './connection';

/** Words a fault of the file or the disk for the user. Any other error is returned as it is. */
export function explainSqliteError(error: unknown, path: string): unknown {
  const explained = (text: string): UserError => new UserError(text, { cause: error });
  const code = codeOf(error);
  if (/^(SQLITE_FULL|ENOSPC|EDQUOT)/.test(code)) {
    return explained(`The disk that holds ${path} is full. Free some space; nothing was lost.`);
  }
  if (/^SQLITE_(CORRUPT|NOTADB)/.test(code)) {
    return explained(
      `${path} is corrupt, or is not a database. It was left as it is: ` +
        'move it away to start with no history, or choose another --data-dir.',
    );
  }
  if (code.startsWith('SQLITE_IOERR')) {
    return explained(`Cannot read or write ${path}: the disk is full or failing (${code}).`);
  }
  if (code.startsWith('SQLITE_BUSY')) return explained(`Another program keeps ${path} locked.`);
  if (/^(SQLITE_(CANTOPEN|READONLY|PERM)|EACCES|EPERM|EROFS|ENOTDIR|EEXIST|ENOENT)/.test(code)) {
    return explained(`Cannot write to ${path}: ${messageOf(error)}. Choose another --data-dir.`);
  }
  return error;
}
