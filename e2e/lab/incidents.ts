// Two of the incidents that Crosscheck was made for, played on real API servers, one step at a time.
import type { KubeObject } from '@/lib/model/kube';
import { until } from './control-plane/until';
import type { CrosscheckProcess } from './crosscheck-process';
import { installOperator, repeatedly, statusWith } from './operator';
import type { Site } from './operator';
import type { ResourceList } from '@/lib/api/resource';
import type { TestKind } from './control-plane/test-api';

/** A pool of two, one of whose members is announced as created and goes on reporting `creating`. */
export async function starvePool(site: Site): Promise<{ pool: KubeObject; stuck: KubeObject }> {
  const { api } = site.plane;
  const options = { name: 'pools', group: 'cloud.redhat.com', namespaced: false };
  const operator = await installOperator(site, { ...options, kinds: ['NamespacePool'] });
  const manifest = operator.kinds.NamespacePool.object('minimal', { spec: { size: 2 } });
  const pool = await api.patchStatus(
    await api.create(manifest),
    { ready: 1, creating: 1 },
    'manager',
  );
  const {
    apiVersion,
    kind,
    metadata: { uid },
  } = pool;

  async function addMember(name: string, state: string): Promise<KubeObject> {
    const labels = { 'operator-ns': 'true', pool: 'minimal' };
    const ownerReferences = [{ apiVersion, kind, name: 'minimal', uid }];
    const metadata = { name, labels, annotations: { 'env-status': state }, ownerReferences };
    const member = await api.create({ apiVersion: 'v1', kind: 'Namespace', metadata });
    operator.log('info', `successfully created namespace [${name}] in [minimal] pool`);
    return member;
  }
  await addMember('ephemeral-sound', 'ready');
  return { pool, stuck: await addMember('ephemeral-stuck', 'creating') };
}

interface Pivot {
  HeatStack: TestKind;
  stack: KubeObject;
  /** Copies the stack to the management cluster, and has both reconcile it. Returns how to stop them. */
  copy(): Promise<() => void>;
}

/** The stack `edge` is suspended for a pivot, and once `crosscheck` has seen that, Flux undoes it. */
export async function undoPivot(
  sites: Record<'bootstrap' | 'management', Site>,
  crosscheck: CrosscheckProcess,
): Promise<Pivot> {
  const heat = { name: 'heat', group: 'heatoperator.sylva', kinds: ['HeatStack' as const] };
  const [bootstrap, management] = await Promise.all([
    installOperator(sites.bootstrap, heat),
    installOperator(sites.management, heat),
  ]);
  const { HeatStack } = bootstrap.kinds;
  const { api } = sites.bootstrap.plane;
  const status = {
    ...statusWith('Ready', 'True'),
    stackID: '0b6f3c1e-52d4-4a7b-8c19-6e0d2f7a9b35',
  };
  const manifest = HeatStack.object('edge', { spec: { cloudName: 'lab', suspend: false } });
  const stack = await api.patchStatus(
    await api.apply(manifest, 'kustomize-controller'),
    status,
    'manager',
  );
  const seenAs = (state: string): Promise<unknown> =>
    until(`the stack to be seen as ${state}`, async () => {
      const { resources } = await crosscheck.get<ResourceList>('resources?name=edge');
      return resources[0]?.reported === state;
    });
  // Its kind is new. If the first list came after the suspension, that edit would not be seen.
  await seenAs('ready');
  await api.patch(stack, { spec: { suspend: true } }, 'kubectl-patch');
  await seenAs('suspended');
  await api.apply(manifest, 'kustomize-controller');

  async function copy(): Promise<() => void> {
    const other = sites.management.plane.api;
    const twin = await other.patchStatus(await other.create(manifest), status, 'manager');
    return repeatedly(() => {
      bootstrap.logAbout(stack, 'info', 'updateStatus');
      management.logAbout(twin, 'info', 'updateStatus');
    });
  }
  return { HeatStack, stack, copy };
}
