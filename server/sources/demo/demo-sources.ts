import { MINUTE, SECOND } from '@/lib/model/time';
import type { Time } from '@/lib/model/time';
import type { LiveSource } from '@/server/sources/source';
import { addAutoscalers } from './crowd/autoscalers';
import { addCertificates } from './crowd/certificates';
import { addExternalSecrets } from './crowd/external-secrets';
import { addImageScans, addReleases, installGitOps } from './crowd/gitops';
import { DemoSource } from './demo-source';
import { playAiven } from './incidents/aiven';
import { playNamespacePools } from './incidents/namespace-pools';
import { playPivotSource, playPivotTarget } from './incidents/pivot';
import { playRabbitMq } from './incidents/rabbitmq';
import { SimulatedCluster } from './simulation/cluster';
import { HISTORY_LENGTH } from './simulation/recurrence';

function managementCluster(start: Time): SimulatedCluster {
  const cluster = new SimulatedCluster('management', start);
  const gitOps = installGitOps(cluster);
  addReleases(cluster, gitOps);
  addImageScans(cluster);
  addCertificates(cluster);
  addExternalSecrets(cluster);
  addAutoscalers(cluster);
  playRabbitMq(cluster);
  playNamespacePools(cluster);
  playAiven(cluster);
  playPivotTarget(cluster);
  return cluster;
}

function bootstrapCluster(start: Time): SimulatedCluster {
  const cluster = new SimulatedCluster('bootstrap', start);
  playPivotSource(cluster, installGitOps(cluster));
  return cluster;
}

/** Two simulated clusters. They yield only observations: every finding is the engine's own. */
export function createDemoSources(now: () => Time = Date.now): LiveSource[] {
  const opening = Math.floor(now() / SECOND) * SECOND;
  const start = opening - HISTORY_LENGTH;
  const outage = { from: opening - 200 * MINUTE, to: opening - 186 * MINUTE };
  return [
    new DemoSource(managementCluster(start), now, outage),
    new DemoSource(bootstrapCluster(start), now),
  ];
}
