import { randomUUID } from 'node:crypto';
import pLimit from 'p-limit';
import { startControlPlane } from '../../lab/control-plane/control-plane';
import type { ControlPlane } from '../../lab/control-plane/control-plane';
import { crdManifest } from '../../lab/control-plane/manifests';
import type { CrdOptions } from '../../lab/control-plane/manifests';
import { until } from '../../lab/control-plane/until';
import { asObject } from '@/lib/model/json';
import { guessPlural } from '@/lib/model/kind';
import type { KubeObject } from '@/lib/model/kube';
import { formatTime, MINUTE } from '@/lib/model/time';
import { upTo } from '../measure';
import { NAMESPACES, namespaceOf, SHARED_SECRET, WIDGET, widget, WIDGETS_PATH } from './widgets';

/** etcd takes 128 writes and 1.5 MiB in one transaction. */
const WRITES_A_TRANSACTION = 100;
const CRD_GROUPS = 100;
const SECRET_BYTES = 4096;

const base64 = (text: string): string => Buffer.from(text).toString('base64');

/** Goes round the API server, which takes only some 300 writes a second. It serves them as any others. */
async function writeToEtcd(
  { etcdUrl }: ControlPlane,
  prefix: string,
  count: number,
  objectAt: (index: number) => KubeObject,
): Promise<void> {
  for (let first = 0; first < count; first += WRITES_A_TRANSACTION) {
    const success = upTo(Math.min(WRITES_A_TRANSACTION, count - first)).map((offset) => {
      const object = objectAt(first + offset);
      const { namespace, name } = object.metadata;
      const key = ['/registry', prefix, namespace, name].filter(Boolean).join('/');
      return { requestPut: { key: base64(key), value: base64(JSON.stringify(object)) } };
    });
    const body = JSON.stringify({ success });
    const response = await fetch(`${etcdUrl}/v3/kv/txn`, { method: 'POST', body });
    const answer = await response.text();
    if (!response.ok) throw new Error(`etcd refused a write: ${answer}`);
  }
}

/** Returns once the API server's cache has taken in what was written, so that no run pays for it. */
async function awaitCache({ api }: ControlPlane, path: string, last: KubeObject): Promise<void> {
  const { namespace, name } = last.metadata;
  const cached = `${path}?resourceVersion=0&fieldSelector=metadata.namespace=${namespace},metadata.name=${name}`;
  const isCached = async (): Promise<boolean> =>
    (await api.request<{ items: unknown[] }>('GET', cached)).items.length > 0;
  await until(`${name} to be served`, isCached, 4 * MINUTE);
}

export async function seedSecrets(cluster: ControlPlane, count: number): Promise<void> {
  const data = { certificate: base64('x'.repeat(SECRET_BYTES)) };
  const creationTimestamp = formatTime(Date.now());
  const secretAt = (index: number): KubeObject => {
    const place = { namespace: namespaceOf(index), name: `certificate-${index}` };
    const metadata = { ...place, uid: randomUUID(), creationTimestamp };
    return { apiVersion: 'v1', kind: 'Secret', type: 'Opaque', metadata, data };
  };
  await writeToEtcd(cluster, 'secrets', count, secretAt);
  await awaitCache(cluster, '/api/v1/secrets', secretAt(count - 1));
}

/** As the API server leaves a CRD once it has accepted it. */
function establishedCrd(options: CrdOptions): KubeObject {
  const { metadata, spec, ...type } = crdManifest(options);
  const { kind } = options;
  const names = {
    kind,
    listKind: `${kind}List`,
    plural: guessPlural(kind),
    singular: kind.toLowerCase(),
  };
  const conditions = [
    { type: 'NamesAccepted', reason: 'NoConflicts', message: 'no conflicts found' },
    {
      type: 'Established',
      reason: 'InitialNamesAccepted',
      message: 'the initial names have been accepted',
    },
  ].map((condition) => ({ ...condition, status: 'True' }));
  return {
    ...type,
    metadata: { ...metadata, uid: randomUUID(), generation: 1 },
    spec: { ...asObject(spec), names },
    status: { acceptedNames: names, conditions, storedVersions: ['v1'] },
  };
}

/** Lists each kind too: the first list has the API server set it up, which a real cluster has long done. */
export async function seedCrds(cluster: ControlPlane, count: number): Promise<void> {
  const kindAt = (i: number): CrdOptions => ({
    group: `g${i % CRD_GROUPS}.example.com`,
    kind: `Kind${i}`,
  });
  const prefix = 'apiextensions.k8s.io/customresourcedefinitions';
  // The writes of a transaction share a version, so a watch that resumes among them loses the rest.
  // The API server's own watch of CRDs does, so it must list them instead.
  await cluster.killApiServer();
  await writeToEtcd(cluster, prefix, count, (index) => establishedCrd(kindAt(index)));
  await cluster.startApiServer();
  await pLimit(8).map(upTo(count).map(kindAt), ({ group, kind }) => {
    const path = `/apis/${group}/v1/${guessPlural(kind)}`;
    return until(`${kind} to be served`, () => cluster.api.request('GET', path), 4 * MINUTE);
  });
}

async function seedWidgets(cluster: ControlPlane, count: number): Promise<void> {
  const { api } = cluster;
  for (const namespace of upTo(NAMESPACES).map(namespaceOf)) {
    await api.createNamespace(namespace);
    await api.create({ ...SHARED_SECRET, metadata: { namespace, name: 'login' } });
  }
  await api.create(SHARED_SECRET);
  await api.createCrd(WIDGET);
  await writeToEtcd(cluster, `${WIDGET.group}/widgets`, count, widget);
  await awaitCache(cluster, WIDGETS_PATH, widget(count - 1));
}

export async function startSeededCluster(widgets: number): Promise<ControlPlane> {
  const cluster = await startControlPlane({ audit: true });
  try {
    await seedWidgets(cluster, widgets);
    return cluster;
  } catch (error) {
    await cluster.stop();
    throw error;
  }
}
