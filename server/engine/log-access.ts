import type { GroupKind } from '@/lib/model/kube';
import type { Stewardship } from './controller-tracker';
import type { Examination } from './controller-vitals';
import { isBarred } from './coverage';
import type { Stream } from './log-book';
import { POD, RBAC_KINDS, WORKLOAD_KINDS } from './supporting-kinds';
import type { World } from './world';

/** Whether a kind's controller is being heard. With neither field set, that is still being tried. */
export interface LogAccess {
  covered: boolean;
  why?: string;
}

const COVERED: LogAccess = { covered: true };
const PENDING: LogAccess = { covered: false };
const lacking = (why: string): LogAccess => ({ covered: false, why });

const isHeard = ({ state }: Stream): boolean => state === 'following' || state === 'ended';

function whyNotFound({ coverage }: World): LogAccess {
  const needed: GroupKind[] = [...WORKLOAD_KINDS, ...RBAC_KINDS, POD];
  const sights = needed.map((kind) => coverage.overall(kind));
  if (sights.some((sight) => sight?.state === 'pending')) return PENDING;
  const refusal = sights.find((sight) => sight?.state === 'forbidden')?.why;
  return lacking(`its controller was not found${refusal ? `: ${refusal}` : ''}`);
}

export function logAccessOf(
  world: World,
  { kind }: Stewardship,
  controllers: Examination[],
): LogAccess {
  const { logBook, coverage, isLive } = world;
  const files = logBook
    .all()
    .flatMap(({ streams }) => [...streams.values()])
    .filter(({ origin }) => origin.group === kind.group);
  const streams = [
    ...files,
    ...controllers.flatMap(({ speaker }) => [...(speaker?.streams.values() ?? [])]),
  ];
  if (!isLive)
    return streams.some(isHeard) ? COVERED : lacking('the capture holds no log of its controller');

  if (streams.some(({ state }) => state === 'pending')) return PENDING;
  if (streams.some(isHeard)) return COVERED;
  const [controller] = controllers;
  if (streams.length > 0) return lacking(streams[0]?.why ?? 'the log cannot be read');
  if (!controller) return whyNotFound(world);

  const { namespace, name } = controller.workload;
  const pods = coverage.sightOf(POD, namespace);
  if (isBarred(pods)) return lacking(pods?.why ?? 'pods cannot be listed');
  const hasLog = controller.pods.some(({ containers }) =>
    containers.some(({ hasStarted }) => hasStarted),
  );
  return pods?.state !== 'listed' || hasLog
    ? PENDING
    : lacking(`${namespace}/${name} has no running pod`);
}
