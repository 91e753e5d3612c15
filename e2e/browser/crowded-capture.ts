import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { crdManifest } from '../lab/control-plane/manifests';
import type { JsonObject } from '@/lib/model/json';
import { DAY, formatTime, MINUTE } from '@/lib/model/time';

const GROUP = 'crowd.example.com';
const TAKEN_AT = Date.UTC(2025, 2, 4, 10);
const LONG_KIND = 'RegionalDatabaseReplicationFailoverPolicyAttachment';
const LONG_NAMESPACE = 'payments-settlement-reconciliation-production-europe-west-four';
const LONG_NAME = 'ledger-replica-with-a-name-that-a-generator-made-much-too-long'.repeat(2);

export const MARKUP = '<img src=x onerror=alert(1)>';

interface Outline {
  kind?: string;
  namespace?: string;
  name: string;
  age?: number;
  secret?: string;
  failure?: string;
}

function resource({
  kind = 'Widget',
  namespace = 'shop',
  name,
  age = 20 * MINUTE,
  secret,
  failure,
}: Outline): JsonObject {
  const since = formatTime(TAKEN_AT - age);
  const ready = failure
    ? { status: 'False', reason: 'Failed', message: failure }
    : { status: 'True', reason: 'Available' };
  return {
    apiVersion: `${GROUP}/v1`,
    kind,
    metadata: { namespace, name, creationTimestamp: since, labels: { kind: kind.toLowerCase() } },
    spec: secret ? { secretRef: { name: secret } } : {},
    status: { conditions: [{ type: 'Ready', lastTransitionTime: since, ...ready }] },
  };
}

function several(count: number, outline: (number: string, index: number) => Outline): JsonObject[] {
  return Array.from({ length: count }, (_, index) =>
    resource(outline(String(index).padStart(6, '0'), index)),
  );
}

/** A capture with long names, hundreds of findings and `healthy` Widgets. Returns the arguments that open it. */
export function crowdedCapture(folder: string, healthy = 3000): string[] {
  const items = [
    ...['Widget', 'Queue', 'Relic', LONG_KIND].map((kind) => crdManifest({ group: GROUP, kind })),
    // A capture shows that a Secret is missing only where it holds another.
    ...['shop', LONG_NAMESPACE].map((namespace) => ({
      apiVersion: 'v1',
      kind: 'Secret',
      metadata: { namespace, name: 'present' },
    })),
    ...several(healthy, (number) => ({ name: `widget-${number}`, age: DAY })),
    ...several(40, (number) => ({
      kind: 'Queue',
      name: `queue-${number}`,
      secret: 'broker-uri',
      age: 10 * MINUTE,
    })),
    ...several(300, (number, index) => ({
      kind: LONG_KIND,
      namespace: LONG_NAMESPACE,
      name: `${LONG_NAME}-${number}`,
      secret: `credentials-for-the-ledger-replica-in-the-second-region-${number}`,
      age: (30 + index) * MINUTE,
    })),
    ...several(3, (number) => ({
      kind: 'Relic',
      name: `relic-${number}`,
      failure: `Cannot reach the archive`,
      age: 30 * DAY,
    })),
    resource({ kind: 'Relic', name: 'lonely', secret: 'lost-login' }),
    resource({ name: 'honest', failure: `The provider answered ${MARKUP}` }),
  ];
  const file = path.join(folder, 'crowd.json');
  writeFileSync(file, JSON.stringify({ apiVersion: 'v1', kind: 'List', items }));
  return ['open', file, '--at', formatTime(TAKEN_AT)];
}
