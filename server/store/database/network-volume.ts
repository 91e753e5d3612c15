import { existsSync, readFileSync, realpathSync } from 'node:fs';
import { UserError } from '@/server/common/user-error';

const MOUNTS = '/proc/self/mounts';
const NETWORK_TYPES =
  /^(nfs4?|cifs|smb3|smbfs|ceph|afs|lustre|beegfs|gpfs|fuse\.(glusterfs|ceph-fuse|sshfs|s3fs|gcsfuse|juicefs|rclone))$/;

/** The type of the network file system that holds `path`, given Linux's table of mounts. */
export function networkFileSystem(path: string, mounts: string): string | undefined {
  if (/^\\\\(?![?.]\\[A-Z]:)/i.test(path)) return 'a Windows share';
  let holder = { folder: '', type: '' };
  for (const line of mounts.split('\n')) {
    const [, escaped = '', type = ''] = line.split(' ');
    const folder = escaped.replaceAll('\\040', ' ').replace(/\/?$/, '/');
    const holds = type !== '' && `${path}/`.startsWith(folder);
    if (holds && folder.length >= holder.folder.length) holder = { folder, type };
  }
  return NETWORK_TYPES.test(holder.type) ? holder.type : undefined;
}

/** SQLite's write-ahead log relies on shared memory and file locks, which these do not honour. */
export function refuseNetworkVolume(dir: string): void {
  const mounts = existsSync(MOUNTS) ? readFileSync(MOUNTS, 'utf8') : '';
  const type = networkFileSystem(realpathSync.native(dir), mounts);
  if (type === undefined) return;
  throw new UserError(
    `${dir} is on a network file system (${type}), where SQLite can corrupt its database. ` +
      'Move that folder to a local disk and name it with --data-dir, or use --database-url.',
  );
}
