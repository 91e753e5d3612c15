import { execFile } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { promisify } from 'node:util';

export interface DebianPackage {
  /** Also that of its program, in /usr/bin. */
  name: string;
  /** The folder under /usr in which the program expects its files. */
  data: string;
}

const run = promisify(execFile);

/** With package lists of its own: a fresh machine may have none, and we may not be root. */
async function extract(name: string, root: string): Promise<void> {
  const lists = path.join(root, 'lists');
  fs.mkdirSync(path.join(lists, 'partial'), { recursive: true });
  const own = ['-qq', '-o', `Dir::State::Lists=${lists}`, '-o', `Dir::Cache=${lists}`];
  await run('apt-get', [...own, 'update']);
  await run('apt-get', [...own, 'download', name], { cwd: lists });
  const [archive = ''] = fs.readdirSync(lists).filter((file) => file.endsWith('.deb'));
  await run('dpkg-deb', ['--extract', path.join(lists, archive), root]);
  fs.rmSync(lists, { recursive: true });
}

/** Unpacks a package beside `launcher`, a script that runs it. No service is installed or started. */
export async function unpackDebian({ name, data }: DebianPackage, launcher: string): Promise<void> {
  const root = path.dirname(launcher);
  await extract(name, root);
  // The path is compiled in, so our copy gets a relative one of the same length.
  const program = path.join(root, 'usr/bin', name);
  const relative = data.replace('/usr/', 'usr//');
  fs.writeFileSync(
    program,
    fs.readFileSync(program, 'latin1').replaceAll(data, relative),
    'latin1',
  );
  const script = `#!/bin/sh\ncd "$(dirname "$0")" && exec usr/bin/${name} "$@"\n`;
  fs.writeFileSync(launcher, script, { mode: 0o755 });
}
