import { asNumber, asObject, asText } from '@/lib/model/json';
import type { KubeObject } from '@/lib/model/kube';
import { parseTime, SECOND } from '@/lib/model/time';
import type { Time } from '@/lib/model/time';

export interface Lease {
  namespace: string;
  name: string;
  /** The pod that holds it. */
  holder: string;
  renewedAt: Time;
  expiresAt: Time;
}

/** Undefined for a Lease that nobody holds. */
export function readLease(object: KubeObject): Lease | undefined {
  const { namespace = '', name } = object.metadata;
  const spec = asObject(object.spec);
  const holder = asText(spec?.holderIdentity)?.replace(/_.*$/, '');
  const renewedAt = parseTime(spec?.renewTime);
  if (!holder || renewedAt === undefined) return undefined;
  const duration = (asNumber(spec?.leaseDurationSeconds) ?? 15) * SECOND;
  return { namespace, name, holder, renewedAt, expiresAt: renewedAt + duration };
}
