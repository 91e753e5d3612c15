import type { Activity, Span } from '@/lib/model/history';
import type { JsonObject } from '@/lib/model/json';
import type { KubeObject, ObjectKey } from '@/lib/model/kube';
import type { Time } from '@/lib/model/time';
import type { Finding, Link, Verdict } from '@/lib/model/verdict';
import type { Batch, ResourceChange, Revision } from '@/server/engine/batch';

/** The present of every sample, in whole seconds. */
export const NOW = Math.floor(Date.now() / 1000) * 1000;

export function sampleKey(name: string, fields: Partial<ObjectKey> = {}): ObjectKey {
  return { group: 'example.com', kind: 'Pipe', namespace: 'default', name, ...fields };
}

export function sampleBody(
  { group, kind, namespace, name }: ObjectKey,
  fields: JsonObject = {},
): KubeObject {
  return { apiVersion: `${group}/v1`, kind, metadata: { name, namespace }, ...fields };
}

export function sampleRevision(body: KubeObject, at: Time = NOW): Revision {
  return { at, body, writer: { name: 'operator', certainty: 'observed' } };
}

export function sampleVerdict(fields: Partial<Verdict> = {}): Verdict {
  const claim = { text: 'Ready=True' };
  return { reported: 'ready', claim, findings: [], unchecked: [], links: [], ...fields };
}

export function sampleFinding(fields: Partial<Finding> = {}): Finding {
  return {
    rule: 'missing-reference',
    target: '',
    severity: 'critical',
    summary: 'Reports Ready, but its Secret does not exist',
    since: NOW,
    evidence: [],
    command: 'kubectl get secret',
    ...fields,
  };
}

export function sampleLink(target: ObjectKey): Link {
  return { relation: 'input', field: 'spec.ref', target, presence: 'present', optional: false };
}

export function sampleSpan(serial: number, fields: Partial<Span> = {}): Span {
  const lane = { kind: 'condition', type: 'Ready', status: 'True', tone: 'good' } as const;
  return { serial, ...lane, from: NOW, to: null, ...fields };
}

export function sampleActivity(key: string, fields: Partial<Activity> = {}): Activity {
  const line = { source: 'log', level: 'error', text: 'refused', origin: 'operator' } as const;
  return { key, fingerprint: key, ...line, firstAt: NOW, lastAt: NOW, count: 1, ...fields };
}

/** A later change to the resource whose id is `name`. */
export function sampleUpdate(name: string, fields: Partial<ResourceChange> = {}): ResourceChange {
  const nothing = { revisions: [], spans: [], activity: [], closed: [] };
  return { id: name, key: sampleKey(name), ...nothing, ...fields };
}

/** A resource's first change. */
export function sampleResource(name: string, fields: Partial<ResourceChange> = {}): ResourceChange {
  const revisions = [sampleRevision(sampleBody(fields.key ?? sampleKey(name)))];
  return sampleUpdate(name, { revisions, verdict: sampleVerdict(), ...fields });
}

export function sampleBatch(resources: ResourceChange[] = [], fields: Partial<Batch> = {}): Batch {
  const status = { state: 'live' as const, since: NOW, ready: true, unread: [], warnings: [] };
  return {
    at: NOW,
    status,
    resources,
    kinds: [],
    controllers: [],
    gaps: [],
    claims: [],
    ...fields,
  };
}
