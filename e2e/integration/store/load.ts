import type { KubeObject, ObjectKey } from '@/lib/model/kube';
import { formatTime, MINUTE } from '@/lib/model/time';
import type { Time } from '@/lib/model/time';
import type { Finding, Verdict } from '@/lib/model/verdict';
import type { ResourceChange } from '@/server/engine/batch';
import { digest } from '@/server/store/database/text';
import {
  NOW,
  sampleFinding,
  sampleLink,
  sampleRevision,
  sampleSpan,
  sampleUpdate,
  sampleVerdict,
} from '@/server/store/testing/batches';

const KINDS = 40;
const NAMESPACES = 50;
const SHARED_SECRET = { group: '', kind: 'Secret', namespace: 'shared', name: 'registry' };

export const idOf = (index: number): string => digest(String(index));

/** Kinds come in runs and names in order, as they do from a list. */
function keyOf(index: number): ObjectKey {
  const kind = `Widget${Math.floor(index / 500) % KINDS}`;
  const namespace = `team-${Math.floor(index / 10) % NAMESPACES}`;
  return { group: 'load.example.com', kind, namespace, name: `widget-${index}` };
}

/** About 2 KB. */
function bodyOf(index: number, version: number, at: Time): KubeObject {
  const { group, kind, namespace, name } = keyOf(index);
  const settings = Array.from({ length: 20 }, (_, i) => ({
    name: `setting-${i}`,
    value: `a value of ordinary length, ${index}-${i}`,
  }));
  const condition = (type: string): Record<string, string> => ({
    type,
    status: 'True',
    reason: 'Reconciled',
    lastTransitionTime: formatTime(at),
  });
  const labels = {
    team: namespace,
    tier: index % 3 === 0 ? 'web' : 'batch',
    app: `app-${index % 1000}`,
  };
  return {
    apiVersion: `${group}/v1`,
    kind,
    metadata: { name, namespace, labels, generation: 1, resourceVersion: String(version) },
    spec: { settings },
    status: { version, conditions: [condition('Ready'), condition('Synced')] },
  };
}

function verdictOf(index: number, findings: Finding[]): Verdict {
  const links = [sampleLink(SHARED_SECRET), ...(index % 2 ? [sampleLink(keyOf(index - 1))] : [])];
  if (index % 100 !== 7) return sampleVerdict({ links, findings });
  const claim = {
    text: 'Ready=False',
    reason: 'Refused',
    message: `quota ${index % 700} is used up`,
  };
  return sampleVerdict({ reported: 'failed', claim, links, findings });
}

/** One in a hundred has a finding of its own, and one in a hundred fails honestly. */
function ownFindings(index: number): Finding[] {
  if (index % 100 !== 3) return [];
  const summary = `Reports Ready, but its controller logs errors about widget-${index}`;
  return [
    sampleFinding({
      rule: 'error-logs',
      severity: 'warning',
      summary,
      since: NOW - (index % 997) * MINUTE,
    }),
  ];
}

export function firstSight(index: number): ResourceChange {
  return sampleUpdate(idOf(index), {
    key: keyOf(index),
    uid: `00000000-0000-4000-8000-${String(index).padStart(12, '0')}`,
    createdAt: NOW,
    revisions: [sampleRevision(bodyOf(index, 0, NOW))],
    spans: [
      sampleSpan(1),
      sampleSpan(2, { type: 'Synced' }),
      sampleSpan(3, { kind: 'reported', type: 'reported', status: 'ready' }),
    ],
    verdict: verdictOf(index, ownFindings(index)),
  });
}

/** A change of status that ends one span and begins another. `version` counts from 1. */
export function statusUpdate(index: number, version: number): ResourceChange {
  const at = NOW + version;
  return sampleUpdate(idOf(index), {
    key: keyOf(index),
    revisions: [sampleRevision(bodyOf(index, version, at), at)],
    spans: [
      sampleSpan(version === 1 ? 1 : version + 2, { to: at }),
      sampleSpan(version + 3, { from: at }),
    ],
    verdict: verdictOf(index, ownFindings(index)),
  });
}

export function secretDeleted(index: number): ResourceChange {
  const cause = { key: 'secret', title: 'Secret shared/registry does not exist' };
  const evidence = [{ source: 'reference' as const, at: NOW, text: 'spec.ref: registry' }];
  const findings = [sampleFinding({ cause, evidence }), ...ownFindings(index)];
  return sampleUpdate(idOf(index), { key: keyOf(index), verdict: verdictOf(index, findings) });
}
