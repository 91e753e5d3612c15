// A cluster's history is stored under a key, which resource ids are made from. A new cluster gets its
// key from its kubeconfig. After that it is recognised by its fingerprint or by its resources, and
// keeps the key when its certificates are rotated or its address changes.
import { hash } from 'node:crypto';
import { asObject, asText } from '@/lib/model/json';
import { groupOf } from '@/lib/model/kube';
import { SECOND } from '@/lib/model/time';
import type { KnownCluster, SourceIdentity, Witness } from '@/server/sources/source';
import type { ApiClient } from './client/api-client';
import { authorityOf } from './client/kubeconfig';
import type { KubeContext } from './client/kubeconfig';
import { objectPath } from './client/paths';

/** Stored as JSON. */
interface Fingerprint {
  /** Of the namespace kube-system, which lasts as long as the cluster. Not everyone may read it. */
  uid?: string;
  /** The keys that the context would have with its whole CA bundle, and with each certificate. */
  keys: string[];
}

/** A cluster that is down must still show, as stale, soon after the start. */
const ANSWER_WITHIN = 10 * SECOND;
const CERTIFICATE = /-----BEGINCERTIFICATE-----[^-]*-----ENDCERTIFICATE-----/g;

const keyOf = (...facts: string[]): string =>
  `cluster-${hash('sha256', JSON.stringify(facts)).slice(0, 16)}`;

function fingerprintOf({ key, fingerprint }: SourceIdentity): Fingerprint {
  return fingerprint ? (JSON.parse(fingerprint) as Fingerprint) : { keys: [key] };
}

/** The identity of a cluster that was never seen before. It needs no answer from the cluster. */
export function identityOf(context: KubeContext, displayName: string): SourceIdentity {
  const keyWith = (ca: string): string => keyOf(context.name ?? '', context.cluster.server, ca);
  const bundle = authorityOf(context.cluster)?.replace(/\s/g, '') ?? '';
  const keys = [...new Set([bundle, ...(bundle.match(CERTIFICATE) ?? [])])].map(keyWith);
  return {
    key: keyWith(bundle),
    cluster: displayName,
    type: 'cluster',
    context: context.name,
    fingerprint: JSON.stringify({ keys }),
  };
}

/** Undefined if the object at this path cannot be read. */
export type ReadUid = (path: string) => Promise<string | undefined>;

export function uidReader(client: ApiClient, signal: AbortSignal): ReadUid {
  return async (path) => {
    const object = await client
      .get({ path, signal, timeout: ANSWER_WITHIN })
      .catch(() => undefined);
    return asText(asObject(object?.metadata)?.uid);
  };
}

async function isStillThere(
  { apiVersion, plural, metadata }: Witness,
  readUid: ReadUid,
): Promise<boolean> {
  const { namespace = '', name, uid } = metadata;
  const version = apiVersion.slice(apiVersion.indexOf('/') + 1);
  const kind = {
    group: groupOf(apiVersion),
    version,
    kind: '',
    plural,
    namespaced: namespace !== '',
  };
  return uid !== undefined && uid === (await readUid(objectPath(kind, namespace, name)));
}

/** For when the kubeconfig has changed, and there are not two uids of kube-system to compare. */
async function findByWitness(
  stored: KnownCluster[],
  readUid: ReadUid,
): Promise<KnownCluster | undefined> {
  const found = await Promise.all(
    stored.map(({ witnesses = [] }) =>
      Promise.all(witnesses.map((one) => isStillThere(one, readUid))),
    ),
  );
  return stored[found.findIndex((answers) => answers.includes(true))];
}

/** Gives a cluster the key that it is stored under. `stored` has the latest to be collected first. */
export async function recognise(
  identity: SourceIdentity,
  stored: KnownCluster[],
  readUid: ReadUid,
): Promise<SourceIdentity> {
  const uid = await readUid('/api/v1/namespaces/kube-system');
  const { keys } = fingerprintOf(identity);
  const isSame = (other: SourceIdentity): boolean => {
    const known = fingerprintOf(other);
    // Two contexts of one cluster are two sources, and clusters may share a company's root CA.
    const hasSameName = other.cluster === identity.cluster;
    const hasSameKubeconfig = known.keys[0] === identity.key;
    const sharesCertificate = known.keys.some((key) => keys.includes(key));
    if (uid && known.uid) return uid === known.uid && (hasSameName || sharesCertificate);
    return hasSameKubeconfig || (hasSameName && sharesCertificate);
  };
  const undecided = stored.filter((other) => !uid || !fingerprintOf(other).uid);
  const same = stored.find(isSame) ?? (await findByWitness(undecided, readUid));
  // A cluster that was rebuilt with its old address and CA needs a key of its own.
  const isKeyTaken = stored.some(({ key }) => key === identity.key);
  return {
    ...identity,
    key: same?.key ?? (isKeyTaken && uid ? keyOf(identity.key, uid) : identity.key),
    fingerprint: JSON.stringify({ uid: uid ?? (same && fingerprintOf(same).uid), keys }),
  };
}
