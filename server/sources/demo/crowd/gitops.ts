import { DAY, HOUR, MINUTE, SECOND } from '@/lib/model/time';
import type { SimulatedCluster } from '../simulation/cluster';
import type { Handle } from '../simulation/handle';
import { Operator } from '../simulation/operator';
import { recur } from '../simulation/recurrence';
import type { Script } from '../simulation/schedule';
import { APPS } from './apps';

const SOURCE = { kind: 'GitRepository', name: 'platform', namespace: 'flux-system' };

export interface GitOps {
  /** Adds a Kustomization, and returns the labels of what it applies. */
  kustomization(name: string): Record<string, string>;
  /** Lists an object as all that the Kustomization of that name applies. */
  putInInventory(name: string, applied: Handle): void;
}

function fluxController(
  cluster: SimulatedCluster,
  role: string,
  group: string,
  kind: string,
): Operator {
  const manager = `${role}-controller`;
  const apiVersion = `${group}.toolkit.fluxcd.io/${group === 'helm' ? 'v2' : 'v1'}`;
  return new Operator(cluster, {
    path: `flux-system/${manager}`,
    apiVersion,
    kinds: [kind],
    manager,
  });
}

export function installGitOps(cluster: SimulatedCluster): GitOps {
  const sources = fluxController(cluster, 'source', 'source', 'GitRepository');
  const applier = fluxController(cluster, 'kustomize', 'kustomize', 'Kustomization');
  const revision = `main@sha1:${cluster.hex(12)}`;
  cluster.schedule.backdate(60 * DAY, () => {
    cluster.secret('flux-system/deploy-key', ['identity', 'known_hosts']);
    const url = 'ssh://git@git.example.com/platform';
    const spec = { interval: '1m', url, secretRef: { name: 'deploy-key' } };
    const repository = sources.create('GitRepository', 'flux-system/platform', spec);
    sources.reportReady(repository, 'True', 'Succeeded', `stored artifact for ${revision}`);
  });

  const add = (name: string): Handle => {
    const spec = { interval: '30m', path: `./${name}`, prune: true, sourceRef: SOURCE };
    const unit = applier.create('Kustomization', `flux-system/${name}`, spec);
    applier.reportReady(unit, 'True', 'ReconciliationSucceeded', `Applied revision: ${revision}`);
    return unit;
  };
  const units = new Map<string, Handle>();
  return {
    putInInventory(name, { key }) {
      const entries = [{ id: [key.namespace, key.name, key.group, key.kind].join('_'), v: 'v1' }];
      const unit = units.get(name);
      if (unit) applier.report(unit, { inventory: { entries } });
    },
    kustomization(name) {
      const unit = cluster.schedule.backdate(50 * DAY, () => add(name));
      units.set(name, unit);
      const finished = 'Reconciliation finished in 840ms, next run in 30m0s';
      cluster.schedule.every(30 * MINUTE, () => applier.logAbout(unit, finished));
      return {
        'kustomize.toolkit.fluxcd.io/name': name,
        'kustomize.toolkit.fluxcd.io/namespace': 'flux-system',
      };
    },
  };
}

function* upgrade(helm: Operator, release: Handle, failure?: string): Script {
  release.edit('kustomize-controller', { values: { image: { tag: helm.cluster.hex(7) } } });
  helm.reportReady(release, 'Unknown', 'Progressing', "Running 'upgrade' action");
  helm.logAbout(release, "running 'upgrade' action with timeout of 5m0s");
  yield failure ? 5 * MINUTE : 40 * SECOND;
  const message = failure ?? `Helm upgrade succeeded for release ${release.key.name}`;
  const reason = failure ? 'UpgradeFailed' : 'UpgradeSucceeded';
  helm.reportReady(release, failure ? 'False' : 'True', reason, message);
  helm.event(release, failure ? 'Warning' : 'Normal', reason, message);
  if (failure) helm.logAbout(release, 'Reconciler error', failure);
  else helm.logAbout(release, 'release in-sync with desired state');
}

function* rollOut(helm: Operator, releases: Handle[]): Script {
  for (;;) {
    for (const release of releases) {
      yield 6 * MINUTE;
      yield* upgrade(helm, release);
    }
  }
}

/** Releases that are upgraded in turn, and one whose upgrade fails and says so. */
export function addReleases(cluster: SimulatedCluster, gitOps: GitOps): void {
  const helm = fluxController(cluster, 'helm', 'helm', 'HelmRelease');
  const namespaces = new Set(APPS.map(({ namespace }) => namespace));
  const labels = new Map([...namespaces].map((name) => [name, gitOps.kustomization(name)]));
  const [broken, ...releases] = APPS.toReversed().map(({ path, name, namespace }, index) =>
    cluster.schedule.backdate((3 + index) * DAY, () => {
      const spec = {
        interval: '1h',
        chart: { spec: { chart: `./charts/${name}`, sourceRef: SOURCE } },
      };
      const release = helm.create('HelmRelease', path, spec, { labels: labels.get(namespace) });
      helm.reportReady(release, 'True', 'InstallSucceeded', `Helm install succeeded for ${name}`);
      return release;
    }),
  );
  cluster.schedule.play(rollOut(helm, releases));
  if (!broken) return;
  recur(cluster.schedule, { ago: 35 * MINUTE, lasts: 2 * HOUR, rests: HOUR }, function* (repairAt) {
    yield* upgrade(helm, broken, 'Helm upgrade failed: pre-upgrade hook "migrate" timed out');
    yield repairAt - cluster.schedule.now;
    yield* upgrade(helm, broken);
  });
}

/** Every scan needs one Secret, which someone deletes between scans. */
export function addImageScans(cluster: SimulatedCluster): void {
  const scanner = fluxController(cluster, 'image-reflector', 'image', 'ImageRepository');
  const addSecret = (): Handle =>
    cluster.secret('flux-system/registry-login', ['.dockerconfigjson']);
  let secret = cluster.schedule.backdate(40 * DAY, addSecret);
  cluster.schedule.backdate(30 * DAY, () => {
    for (const { name } of APPS) {
      const image = `registry.example.com/${name}`;
      const spec = { image, interval: '12h', secretRef: { name: secret.key.name } };
      const repository = scanner.create('ImageRepository', `flux-system/${name}`, spec);
      scanner.reportReady(repository, 'True', 'Succeeded', 'successful scan: found 112 tags');
    }
  });
  recur(
    cluster.schedule,
    { ago: 12 * MINUTE, lasts: HOUR, rests: 30 * MINUTE },
    function* (repairAt) {
      secret.delete();
      yield repairAt - cluster.schedule.now;
      secret = addSecret();
    },
  );
}
