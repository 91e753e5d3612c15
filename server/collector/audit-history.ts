import { asNumber } from '@/lib/model/json';
import { keyOf, keyText } from '@/lib/model/kube';
import type { Observation, ObjectSeen, WriteSeen } from '@/lib/model/observation';
import { SECOND, parseTime } from '@/lib/model/time';
import { openCapture } from '@/server/sources/capture/open-capture';
import type { LiveSource } from '@/server/sources/source';

type Audited = (ObjectSeen | WriteSeen)[];

const versionOf = ({ object }: ObjectSeen): number =>
  asNumber(object.metadata.resourceVersion) ?? 0;

async function readHistories(paths: string[], warnings: string[]): Promise<Map<string, Audited>> {
  const capture = await openCapture(
    paths.map((path) => ({ path })),
    {},
  );
  warnings.push(...capture.warnings);
  const histories = new Map<string, Audited>();
  for (const cluster of capture.clusters.values()) {
    for (const seen of cluster.objects(Date.now)) {
      if (seen.type !== 'write' && (seen.type !== 'object' || !seen.audit || seen.supporting))
        continue;
      const key = keyText(seen.type === 'write' ? seen.key : keyOf(seen.object));
      const history = histories.get(key) ?? [];
      histories.set(key, history);
      history.push(seen);
    }
  }
  return histories;
}

/** The part of a name's history that is about this very object, and then the object as it is now. */
function withHistory(live: ObjectSeen, history: Audited): Observation[] {
  const { uid, creationTimestamp } = live.object.metadata;
  const revisions = history
    .filter((seen) => seen.type === 'object')
    .filter((seen) => seen.object.metadata.uid === uid && versionOf(seen) <= versionOf(live))
    // Anyone who may see the resource sees its revisions. A write's user takes a permission.
    .map(({ object, at, audit }) => ({ ...live, object, at, audit: { manager: audit?.manager } }));
  const createdAt = (parseTime(creationTimestamp) ?? 0) - SECOND;
  const writes = history.filter((seen) => seen.type === 'write' && seen.at >= createdAt);
  return [...revisions, live, ...writes];
}

/** The same source, but a resource is first shown as an audit log saw it before we started. */
export async function withAuditHistory(source: LiveSource, paths: string[]): Promise<LiveSource> {
  const warnings: string[] = [];
  const histories = await readHistories(paths, warnings);
  const expanded = (seen: Observation): Observation[] => {
    if (seen.type !== 'object' || seen.supporting || histories.size === 0) return [seen];
    const key = keyText(keyOf(seen.object));
    const history = histories.get(key) ?? [];
    histories.delete(key);
    return withHistory(seen, history);
  };
  return {
    ...source,
    start(observe) {
      observe(warnings.map((text) => ({ type: 'warning', text })));
      source.start((observations) => observe(observations.flatMap(expanded)));
    },
  };
}
