// Runs a credential plugin, by the protocol of client.authentication.k8s.io.
import { once } from 'node:events';
import { Socket } from 'node:net';
import { text } from 'node:stream/consumers';
import { isatty } from 'node:tty';
// Unlike Node's own, this starts a .cmd file on Windows, which is how some plugins come.
import { spawn } from 'cross-spawn';
import { asObject, asText } from '@/lib/model/json';
import type { Time } from '@/lib/model/time';
import { pause } from '@/server/common/pause';
import { authorityOf } from './kubeconfig';
import type { ExecConfig, KubeCluster } from './kubeconfig';

/** What a plugin or an identity provider gave us. */
export interface Login {
  token?: string;
  cert?: string;
  key?: string;
  expiresAt: Time;
}

const CONFIG_EXTENSION = 'client.authentication.k8s.io/exec';
const QUOTED_LENGTH = 500;
/** A plugin's error message may still be in the pipe when it exits. */
const STDERR_DRAIN_TIME = 200;

let running = 0;

export const isPluginRunning = (): boolean => running > 0;

function clusterInfo(cluster: KubeCluster): object {
  const { extensions, 'certificate-authority': file, ...settings } = cluster;
  const authority = authorityOf(cluster);
  return {
    ...settings,
    'certificate-authority-data': authority && Buffer.from(authority).toString('base64'),
    config: extensions?.find(({ name }) => name === CONFIG_EXTENSION)?.extension ?? null,
  };
}

function parseLogin(output: string): Login {
  let status;
  try {
    status = asObject(asObject(JSON.parse(output))?.status);
  } catch {
    // The parser's own message quotes the output, which may hold a token.
    throw new Error('its output is not JSON');
  }
  const login = {
    token: asText(status?.token),
    cert: asText(status?.clientCertificateData),
    key: asText(status?.clientKeyData),
    expiresAt: Date.parse(asText(status?.expirationTimestamp) ?? '') || Infinity,
  };
  if (!login.token && !login.cert) throw new Error('it gave neither a token nor a certificate');
  return login;
}

/**
 * As with kubectl, the plugin's standard error is ours, so that a device code shows, and it gets our
 * standard input only if that is a terminal. Aborting the signal ends the plugin.
 */
export async function runExecPlugin(
  exec: ExecConfig,
  cluster: KubeCluster,
  signal: AbortSignal,
): Promise<Login> {
  const interactive = exec.interactiveMode !== 'Never' && isatty(0);
  if (exec.interactiveMode === 'Always' && !interactive) {
    throw new Error('its interactiveMode is Always, and standard input is not a terminal');
  }
  const spec = { interactive, cluster: exec.provideClusterInfo ? clusterInfo(cluster) : undefined };
  const env = {
    ...process.env,
    ...Object.fromEntries(exec.env.map(({ name, value }) => [name, value])),
    KUBERNETES_EXEC_INFO: JSON.stringify({
      apiVersion: exec.apiVersion,
      kind: 'ExecCredential',
      spec,
    }),
  };
  const options = { env, signal, killSignal: 'SIGKILL' } as const;
  const plugin = interactive
    ? spawn(exec.command, exec.args, { ...options, stdio: ['inherit', 'pipe', 'pipe'] })
    : spawn(exec.command, exec.args, { ...options, stdio: ['ignore', 'pipe', 'pipe'] });

  let errorText = '';
  plugin.stderr.setEncoding('utf8').on('data', (words: string) => {
    process.stderr.write(words);
    errorText = (errorText + words).slice(-QUOTED_LENGTH);
  });
  running += 1;
  try {
    const [output] = await Promise.all([text(plugin.stdout), once(plugin, 'exit', { signal })]);
    if (plugin.exitCode === 0) return parseLogin(output);
    await pause(STDERR_DRAIN_TIME, signal);
    throw new Error(errorText.trim() || `it ended with ${plugin.exitCode ?? plugin.signalCode}`);
  } catch (error) {
    signal.throwIfAborted();
    if ((error as NodeJS.ErrnoException).code !== 'ENOENT') throw error;
    throw new Error(`it is not installed. ${exec.installHint ?? ''}`.trim());
  } finally {
    running -= 1;
    // A browser or a shell that the plugin started holds these pipes, and must not keep us alive.
    plugin.on('error', () => undefined).stdout.destroy();
    if (plugin.stderr instanceof Socket) plugin.stderr.unref();
  }
}
