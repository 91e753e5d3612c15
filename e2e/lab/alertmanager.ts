import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { Daemon } from './control-plane/daemon';
import { findProgram } from './control-plane/find-program';
import { freePort, LOOPBACK } from './control-plane/ports';

export interface TestAlertmanager {
  url: string;
  firing(): Promise<unknown>;
  /** It keeps alerts in memory only. */
  restart(): Promise<void>;
  stop(): Promise<void>;
}

/** A real Alertmanager on loopback, with no gossip, that notifies nobody. */
export async function startAlertmanager(): Promise<TestAlertmanager> {
  const program = await findProgram('alertmanager');
  const folder = mkdtempSync(path.join(tmpdir(), 'crosscheck-alertmanager-'));
  const config = path.join(folder, 'config.yaml');
  writeFileSync(
    config,
    JSON.stringify({ route: { receiver: 'none' }, receivers: [{ name: 'none' }] }),
  );
  const address = `${LOOPBACK}:${await freePort()}`;
  const flags = [
    `--config.file=${config}`,
    `--storage.path=${folder}`,
    `--web.listen-address=${address}`,
    '--cluster.listen-address=',
  ];
  const url = `http://${address}`;
  const firing = async (): Promise<unknown> => (await fetch(`${url}/api/v2/alerts`)).json();
  const start = async (): Promise<Daemon> => {
    const started = new Daemon(program, flags, folder);
    await started.ready(firing);
    return started;
  };

  let daemon = await start();
  return {
    url,
    firing,
    async restart() {
      await daemon.kill();
      daemon = await start();
    },
    async stop() {
      await daemon.kill();
      rmSync(folder, { recursive: true, force: true });
    },
  };
}
