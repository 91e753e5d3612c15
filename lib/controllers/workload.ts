import { readWrites } from '@/lib/evidence/writes';
import { latest } from '@/lib/model/extremes';
import { valueAt } from '@/lib/model/field-path';
import { asNumber, asObject, asText, objectsIn, stringsIn } from '@/lib/model/json';
import type { Json, JsonObject } from '@/lib/model/json';
import { groupOf } from '@/lib/model/kube';
import type { KubeObject } from '@/lib/model/kube';
import { parseTime } from '@/lib/model/time';
import type { Time } from '@/lib/model/time';

/** Something that runs pods, and so may be a controller. */
export interface Workload {
  /** `Deployment`, `StatefulSet`, `DaemonSet`, `Pod`, or `Log` where only a log is known. */
  type: string;
  namespace: string;
  name: string;
  labels: JsonObject;
  serviceAccount: string;
  /** The names of its images and programs, with no registry, tag or folder. */
  programs: string[];
  /** The API group of its owner. */
  ownerGroup?: string;
  replicas?: number;
  readyReplicas?: number;
  unavailableSince?: Time;
  changedAt?: Time;
  /** Set once it has been seen to be deleted. */
  removedAt?: Time;
}

/** Identifies a workload, a pod or a service account within a cluster. */
export const namespacedName = ({ namespace, name }: { namespace: string; name: string }): string =>
  `${namespace}/${name}`;

export const accountOf = ({ namespace, serviceAccount }: Workload): string =>
  `${namespace}/${serviceAccount}`;

const baseName = (path: string): string => path.replace(/^.*\//, '').replace(/[:@].*$/, '');

/** Within one namespace, workloads that share an image are more often parts of one installation. */
export const isInstalledAgain = (one: Workload, other: Workload): boolean =>
  one.namespace !== other.namespace &&
  one.programs.length > 0 &&
  one.programs.join() === other.programs.join();

export function programsOf(podSpec: Json | undefined): string[] {
  return objectsIn(asObject(podSpec)?.containers).flatMap((container) => {
    const paths = [asText(container.image), stringsIn(container.command)[0]];
    return paths.filter((path) => path !== undefined).map(baseName);
  });
}

export function serviceAccountOf(podSpec: Json | undefined): string {
  const spec = asObject(podSpec);
  return asText(spec?.serviceAccountName ?? spec?.serviceAccount) ?? 'default';
}

export function readWorkload(object: KubeObject): Workload {
  const { namespace = '', name, labels, ownerReferences } = object.metadata;
  const owner = ownerReferences?.[0]?.apiVersion;
  const podSpec = valueAt(object, 'spec.template.spec');
  const status = asObject(object.status) ?? {};
  const conditions = objectsIn(status.conditions);
  const unavailable = conditions.find(
    ({ type, status }) => type === 'Available' && status === 'False',
  );
  const hasStatus = status.observedGeneration !== undefined || conditions.length > 0;
  return {
    type: object.kind,
    namespace,
    name,
    labels: { ...labels, ...asObject(valueAt(object, 'spec.template.metadata.labels')) },
    serviceAccount: serviceAccountOf(podSpec),
    programs: programsOf(podSpec),
    ownerGroup: owner && groupOf(owner),
    replicas: asNumber(valueAt(object, 'spec.replicas')),
    readyReplicas:
      asNumber(status.readyReplicas ?? status.availableReplicas ?? status.numberReady) ??
      (hasStatus ? 0 : undefined),
    unavailableSince: parseTime(unavailable?.lastTransitionTime),
    changedAt: latest([
      ...readWrites(object).map((write) => write.at),
      ...conditions.map((condition) => parseTime(condition.lastUpdateTime)),
    ]),
  };
}

export function hasLabels(labels: JsonObject, wanted: JsonObject): boolean {
  const entries = Object.entries(wanted);
  return entries.length > 0 && entries.every(([key, value]) => labels[key] === value);
}
