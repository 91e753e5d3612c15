import { mkdtempSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { Daemon } from './control-plane/daemon';
import { findProgram } from './control-plane/find-program';
import { packageRoot } from '@/server/common/package-root';

const TEMPORARY_FILES = ['client_body', 'proxy', 'fastcgi', 'uwsgi', 'scgi'];
// As root it looks up its default group, `nobody`, which Debian does not have.
const USER = process.getuid?.() === 0 ? 'user root;' : '';

/** The very snippet that people copy. */
function documentedLocation(publicUrl: URL, upstream: URL): string {
  const page = readFileSync(path.join(packageRoot, 'docs/deployment.md'), 'utf8');
  const [, snippet = ''] = /```nginx\n(.*?)```/s.exec(page) ?? [];
  return snippet
    .replace('/tools/crosscheck', publicUrl.pathname)
    .replace('http://127.0.0.1:4310', upstream.origin);
}

/** Real nginx at `publicUrl`, in one process, with all its files under `parent`. */
export async function startNginx(publicUrl: URL, upstream: URL, parent: string): Promise<Daemon> {
  const folder = mkdtempSync(path.join(parent, 'nginx-'));
  const config = path.join(folder, 'nginx.conf');
  const temporary = TEMPORARY_FILES.map((name) => `${name}_temp_path ${folder}/${name};`);
  writeFileSync(
    config,
    `${USER} daemon off; master_process off; pid ${folder}/pid; events {}
    http {
      access_log off; ${temporary.join(' ')}
      server { listen ${publicUrl.host}; ${documentedLocation(publicUrl, upstream)} }
    }`,
  );
  const flags = ['-p', folder, '-c', config, '-e', 'stderr'];
  const nginx = new Daemon(await findProgram('nginx'), flags, folder);
  await nginx.ready(() => fetch(publicUrl));
  return nginx;
}
