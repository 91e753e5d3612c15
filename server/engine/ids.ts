import { hash } from 'node:crypto';
import type { ObjectKey } from '@/lib/model/kube';

const ID_BYTES = 10;

/** Stored, and part of links: what goes into an id must never change. */
function idOf(...parts: string[]): string {
  // A slice of the text would keep all of it alive, and asking for a buffer takes thrice the time.
  const digest = Buffer.from(hash('sha256', JSON.stringify(parts), 'hex'), 'hex');
  return digest.toString('hex', 0, ID_BYTES);
}

export function resourceId(source: string, key: ObjectKey, uid: string | undefined): string {
  return idOf(source, key.group, key.kind, key.namespace, key.name, uid ?? '');
}

export function controllerId(source: string, namespace: string, name: string): string {
  return idOf(source, 'controller', namespace, name);
}

/** What an id in an export becomes, so that it never collides with the one that it came from. */
export function restoredId(source: string, exportedId: string): string {
  return idOf(source, 'restored', exportedId);
}
