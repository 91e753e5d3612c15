import type { CrosscheckProcess } from './crosscheck-process';

/** A Relay that reports Ready over a missing Secret, as `kubectl` prints it. */
export const RELAY_DUMP = `apiVersion: example.com/v1
kind: Relay
metadata: { name: parcels, namespace: depot, uid: one, creationTimestamp: '2025-03-04T10:00:00Z' }
spec:
  secretRef: { name: parcels-uri }
status:
  conditions:
    - { type: Ready, status: 'True', lastTransitionTime: '2025-03-04T10:00:00Z' }
---
apiVersion: v1
kind: Secret
metadata: { name: another, namespace: depot, creationTimestamp: '2025-03-04T11:00:00Z' }
`;

export function upload(
  { url }: CrosscheckProcess,
  name: string,
  body: BodyInit,
  headers: Record<string, string> = {},
): Promise<Response> {
  const init = {
    method: 'POST',
    body,
    headers: { 'x-crosscheck': '1', ...headers },
    duplex: 'half',
  };
  return fetch(`${url}/api/v1/captures?name=${encodeURIComponent(name)}`, init);
}
