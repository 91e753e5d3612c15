import { setTimeout as sleep } from 'node:timers/promises';
import type { AuditEntry, ControlPlane } from '../../lab/control-plane/control-plane';
import { startFaultProxy } from '../../lab/control-plane/fault-proxy';
import { SECOND } from '@/lib/model/time';
import type { Bench } from '../bench';
import { launch } from '../launch';
import { seedSecrets } from '../load/seed';
import { cpuSeconds } from '../measure';
import { formatNumber, runFigures } from '../report';
import type { Figure } from '../report';

const READ_VERBS = ['get', 'list', 'watch'];
/** The last watches open just after everything is judged. */
const SETTLE_FOR = 2 * SECOND;
const REST_SECONDS = 30;

function requestsOf(cluster: ControlPlane, username: string): AuditEntry[] {
  const received = cluster.auditLog().filter(({ stage }) => stage === 'RequestReceived');
  return received.filter(({ user }) => user.username === username);
}

export async function* cost(bench: Bench): AsyncIterable<Figure> {
  const cluster = await bench.cluster();
  const secrets = bench.scaled(50_000);
  await seedSecrets(cluster, secrets);
  const user = cluster.newUser();
  await cluster.api.grant(user, [{ apiGroups: ['*'], resources: ['*'], verbs: READ_VERBS }]);
  const proxy = await startFaultProxy(cluster);
  bench.defer(() => proxy.stop());

  const kubeconfig = cluster.kubeconfig({ server: proxy.url, user });
  const crosscheck = await launch(bench, ['--kubeconfig', kubeconfig]);
  const run = await crosscheck.judged(bench.widgets);
  yield* runFigures(`all judged beside ${formatNumber(secrets)} Secrets, once`, run);
  await sleep(SETTLE_FOR);
  const atStart = { requests: requestsOf(cluster, user).length, bytes: proxy.link.bytesAnswered };
  const watches = proxy.requests.filter(({ isWatch, isOpen }) => isWatch && isOpen);
  yield { work: 'requests at the start', value: atStart.requests };
  yield { work: 'open watches', value: watches.length };
  yield { work: 'bytes at the start', value: atStart.bytes / 1e6, unit: 'MB' };

  const seconds = bench.scaled(REST_SECONDS);
  const cpuBefore = cpuSeconds(crosscheck.process.pid);
  await sleep(seconds * SECOND);
  const cpu = cpuSeconds(crosscheck.process.pid) - cpuBefore;
  const requests = requestsOf(cluster, user);
  const aMinute = (amount: number): number => (amount * 60) / seconds;
  const [asked, bytes] = [
    requests.length - atStart.requests,
    proxy.link.bytesAnswered - atStart.bytes,
  ];
  yield { work: 'requests at rest', value: aMinute(asked), unit: 'a minute' };
  yield { work: 'bytes at rest', value: aMinute(bytes) / 1000, unit: 'KB a minute' };
  yield { work: 'our own CPU at rest', value: (100 * cpu) / seconds, unit: '% of a core' };
  const writes = requests.filter(({ verb }) => !READ_VERBS.includes(verb));
  yield { work: 'requests that are not reads', value: writes.length, atMost: 0 };
}
