import { DAY, HOUR, MINUTE } from '@/lib/model/time';
import type { SimulatedCluster } from '../simulation/cluster';
import type { Handle } from '../simulation/handle';
import { Operator } from '../simulation/operator';
import { recur } from '../simulation/recurrence';
import { APPS } from './apps';

/** Secrets that stay in sync, and a store whose server keeps coming and going. */
export function addExternalSecrets(cluster: SimulatedCluster): void {
  const { schedule } = cluster;
  const operator = new Operator(cluster, {
    path: 'external-secrets/external-secrets',
    apiVersion: 'external-secrets.io/v1',
    kinds: ['ExternalSecret', 'ClusterSecretStore'],
    clusterScoped: ['ClusterSecretStore'],
    manager: 'external-secrets',
  });
  const validate = (store: Handle): void =>
    operator.reportReady(store, 'True', 'Valid', 'store validated');
  const addStore = (name: string): Handle => {
    const provider = { vault: { server: `https://${name}.example.com`, version: 'v2' } };
    const store = operator.create('ClusterSecretStore', name, { provider });
    validate(store);
    return store;
  };

  const vault = schedule.backdate(70 * DAY, () => addStore('vault'));
  const synced = APPS.map(({ path, name }, index) =>
    schedule.backdate((10 + index) * DAY, () => {
      const secret = operator.create('ExternalSecret', `${path}-env`, {
        refreshInterval: '1h',
        secretStoreRef: { kind: vault.key.kind, name: vault.key.name },
        target: { name: `${name}-env` },
        dataFrom: [{ extract: { key: path } }],
      });
      cluster.secret(`${path}-env`, ['DATABASE_URL'], secret);
      operator.reportReady(secret, 'True', 'SecretSynced', 'secret synced');
      return secret;
    }),
  );
  schedule.every(HOUR, () => {
    for (const secret of synced) operator.logAbout(secret, 'reconciled secret');
  });

  const unsteady = schedule.backdate(20 * DAY, () => addStore('branch-office-vault'));
  recur(
    schedule,
    { ago: 130 * MINUTE, lasts: 3 * MINUTE, rests: 8 * MINUTE },
    function* (repairAt) {
      const error = 'could not validate provider: dial tcp 192.0.2.17:8200: i/o timeout';
      operator.reportReady(unsteady, 'False', 'ValidationFailed', error);
      operator.logAbout(unsteady, 'Reconciler error', error);
      operator.event(unsteady, 'Warning', 'ValidationFailed', error);
      yield repairAt - schedule.now;
      validate(unsteady);
    },
  );
}
