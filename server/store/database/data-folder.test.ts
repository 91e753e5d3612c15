import { readdirSync } from 'node:fs';
import { expect, test, vi } from 'vitest';
import { openStore } from '../open-store';
import { temporaryFolder } from '../testing/on-both-databases';
import { networkFileSystem } from './data-folder';

vi.mock('node:fs', async (original) => {
  const fs = await original();
  const isMounts = (path) => path === '/proc/self/mounts';
  return {
    ...fs,
    existsSync: (path) => isMounts(path) || fs.existsSync(path),
    readFileSync: (path, ...rest) =>
      isMounts(path) ? 'filer:/ / nfs4 rw 0 0' : fs.readFileSync(path, ...rest),
  };
});

vi.mock('node:child_process', async (original) => ({
  ...(await original()),
  execFileSync: () => 'filer:/ on / (nfs4)',
}));

test('a data folder on a network volume is refused before anything is written to it', async () => {
  const dataDir = temporaryFolder();
  await expect(openStore({ dataDir })).rejects.toThrow('is on a network file system (nfs4)');
  expect(readdirSync(dataDir)).toEqual([]);
});

const MOUNTS = `overlay / overlay rw 0 0
filer:/export /data nfs4 rw 0 0
/dev/sdb /data/local ext4 rw 0 0
//account.file.core.windows.net/share /my\\040files cifs rw 0 0
//ana@filer/team on /Volumes/Team Share (smbfs, nodev, nosuid, mounted by ana)
/dev/disk4s1 on /Volumes/Backup (apfs, local, journaled)
`;

test.each([
  ['/data', 'nfs4'],
  ['/data/crosscheck', 'nfs4'],
  ['/my files/crosscheck', 'cifs'],
  ['\\\\filer\\share\\crosscheck', 'a Windows share'],
  ['/data/local/crosscheck', undefined],
  ['/Volumes/Team Share/crosscheck', 'smbfs'],
  ['/Volumes/Backup/crosscheck', undefined],
  ['/database', undefined],
  ['C:\\Users\\ana', undefined],
])('%s is on the network file system %s', (path, type) => {
  expect(networkFileSystem(path, MOUNTS)).toBe(type);
});
