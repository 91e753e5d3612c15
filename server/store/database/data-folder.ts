import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync, realpathSync } from 'node:fs';
import { join } from 'node:path';
import { messageOf, UserError } from '@/server/common/user-error';
import { codeOf } from './connection';

export const sqlitePath = (dataDir: string): string => join(dataDir, 'crosscheck.db');

const NETWORK_TYPES =
  /^(nfs4?|cifs|smb3|smbfs|afpfs|webdav|ceph|afs|lustre|beegfs|gpfs|fuse\.(glusterfs|ceph-fuse|sshfs|s3fs|gcsfuse|juicefs|rclone))$/;
const MOUNT_ON_MACOS = /^.+? on (\/.*) \((\w+)[^()]*\)$/;
const MOUNT_ON_LINUX = /^\S+ (\/\S*) (\S+)/;

/** Windows needs no such table, because the real path of a mapped drive names its share. */
function readMounts(): string {
  if (process.platform === 'darwin') return execFileSync('/sbin/mount', { encoding: 'utf8' });
  return existsSync('/proc/self/mounts') ? readFileSync('/proc/self/mounts', 'utf8') : '';
}

/** The type of the network file system that holds `path`, given the system's table of mounts. */
export function networkFileSystem(path: string, mounts: string): string | undefined {
  if (/^\\\\(?![?.]\\[A-Z]:)/i.test(path)) return 'a Windows share';
  let holder = { folder: '', type: '' };
  for (const line of mounts.split('\n')) {
    const [, escaped = '', type = ''] =
      MOUNT_ON_MACOS.exec(line) ?? MOUNT_ON_LINUX.exec(line) ?? [];
    const folder = escaped.replaceAll('\\040', ' ').replace(/\/?$/, '/');
    const holds = type !== '' && `${path}/`.startsWith(folder);
    if (holds && folder.length >= holder.folder.length) holder = { folder, type };
  }
  return NETWORK_TYPES.test(holder.type) ? holder.type : undefined;
}

/** SQLite's write-ahead log relies on shared memory and file locks, which these do not honour. */
export function refuseNetworkVolume(dir: string): void {
  const type = networkFileSystem(realpathSync.native(dir), readMounts());
  if (type === undefined) return;
  throw new UserError(
    `${dir} is on a network file system (${type}), where SQLite can corrupt its database. ` +
      'Move that folder to a local disk and name it with --data-dir, or use --database-url.',
  );
}

/** SQLite's name for an error, such as `SQLITE_BUSY`, or else the system's, such as `ENOSPC`. */
export function sqliteCodeOf(error: unknown): string {
  const isSqlite = error instanceof Error && 'sqliteCodeName' in error;
  return isSqlite ? String(error.sqliteCodeName) : codeOf(error);
}

/** Words a fault of the file or the disk for the user. Any other error is returned as it is. */
export function explainSqliteError(error: unknown, path: string): unknown {
  const explained = (text: string): UserError => new UserError(text, { cause: error });
  const code = sqliteCodeOf(error);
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
