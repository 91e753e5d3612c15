import type { Controller, ControllerDetail } from '@/lib/api/overview';
import { groupBy } from '@/lib/model/group-by';
import { formatTime } from '@/lib/model/time';
import { rightToLogs } from '@/lib/model/verdict';
import type { Right } from '@/lib/model/verdict';
import type { ControllerStatus } from '@/server/engine/batch';
import type { View } from '../access/view';
import type { KindRow, Tables } from '../database/tables';
import { fromJson } from '../database/text';
import { presentActivity } from '../history/activity';
import { formatOptionalTime } from '../resources/rows';
import { visibleKinds } from './kinds';

const MOST_ENTRIES = 200;
const CLUSTER_ROLES = { group: 'rbac.authorization.k8s.io', kind: 'ClusterRole', namespace: '' };

function seesPods(view: View, source: string, namespace: string): boolean {
  return view.allows(source, { group: '', kind: 'Pod', namespace });
}

/** Whoever sees a kind learns its controller's name and health. Its pods need the right to pods. */
function presentController(view: View, row: Tables['controllers'], kinds: KindRow[]): Controller[] {
  const { pods, logs, why, ...status } = fromJson<ControllerStatus>(row.status);
  const source = view.source(row.source);
  const showsPods = seesPods(view, source.key, status.namespace);
  if (source.retired || (kinds.length === 0 && !showsPods)) return [];
  const controller: Controller = {
    ...status,
    source: source.key,
    cluster: source.cluster,
    why: showsPods ? (why ?? null) : null,
    kinds: kinds.map((kind) => ({
      group: kind.api_group,
      kind: kind.kind,
      why: kind.controller_why ?? '',
    })),
    pods: (showsPods ? pods : []).map((pod) => ({
      ...pod,
      image: pod.image ?? null,
      startedAt: formatOptionalTime(pod.startedAt),
    })),
    logs: (showsPods ? logs : []).map((log) => ({ ...log, why: log.why ?? null })),
  };
  return [controller];
}

export async function listControllers(view: View, id?: string): Promise<Controller[]> {
  const all = view.db.selectFrom('controllers').selectAll().orderBy('id');
  const rows = await (id === undefined ? all : all.where('id', '=', id)).execute();
  const kinds = groupBy(await visibleKinds(view), (kind) => kind.controller_id);
  return rows
    .flatMap((row) => presentController(view, row, kinds.get(row.id) ?? []))
    .sort((a, b) => a.cluster.localeCompare(b.cluster) || a.name.localeCompare(b.name));
}

export async function controllerDetail(
  view: View,
  id: string,
): Promise<ControllerDetail | undefined> {
  const [controller] = await listControllers(view, id);
  if (!controller) return undefined;
  const { source, namespace } = controller;
  const happenings = await view.db
    .selectFrom('happenings')
    .select(['key', 'type', 'at', 'text'])
    .where('controller_id', '=', id)
    .$if(!view.allows(source, CLUSTER_ROLES), (query) => query.where('type', '!=', 'permissions'))
    .orderBy('at', 'desc')
    .limit(seesPods(view, source, namespace) ? MOST_ENTRIES : 0)
    .execute();
  // An image's key starts with its container's name.
  const containerOf = (key: string): string => key.replace(/ .*/, '');
  const images = happenings.filter(({ type }) => type === 'image');
  const firstImages = new Map(images.map((image) => [containerOf(image.key), image]));
  const errors = await view.db
    .selectFrom('controller_activity')
    .selectAll()
    .where('controller_id', '=', id)
    .orderBy('last_at', 'desc')
    .limit(MOST_ENTRIES)
    .execute();
  return {
    ...controller,
    happenings: happenings.map((happening) => ({
      ...happening,
      at: formatTime(happening.at),
      isFirst: firstImages.get(containerOf(happening.key)) === happening,
    })),
    errors: errors
      .filter(({ needs }) =>
        view.allows(source, needs ? fromJson<Right>(needs) : rightToLogs(namespace)),
      )
      .map((row) => presentActivity(view, row)),
  };
}
