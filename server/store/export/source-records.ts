import type { ControllerDetail, Source } from '@/lib/api/overview';
import type { ExportRecord, RecordOf } from '@/lib/export/format';
import { kindName } from '@/lib/model/kube';
import type { GroupKind } from '@/lib/model/kube';
import { parseTime } from '@/lib/model/time';
import type { Gap, KindStatus } from '@/server/engine/batch';
import type { View } from '../access/view';
import type { GapRow, KindRow } from '../database/tables';
import { controllerDetail, listControllers } from '../sources/controllers';
import { printerColumnsOf, visibleKinds } from '../sources/kinds';
import { presentSource } from '../sources/list';
import { COLLECTOR_SILENT, isSilent } from '../sources/liveness';

function kindOfRow(row: KindRow): KindStatus {
  return {
    group: row.api_group,
    kind: row.kind,
    plural: row.plural,
    selected: row.selected === 1,
    custom: row.custom === 1,
    state: row.state,
    why: row.why ?? undefined,
    controllerId: row.controller_id ?? undefined,
    controllerWhy: row.controller_why ?? undefined,
    printerColumns: printerColumnsOf(row),
  };
}

function gapOfRow({ api_group: group, kind, from_at, to_at, why }: GapRow): Gap {
  return { kind: kind === '' ? undefined : { group, kind }, from: from_at, to: to_at, why };
}

/** Whoever opens the file must learn that its verdicts were already out of date, or not all in. */
function warningsOf({ state, since, why, ready, warnings }: Source): string[] {
  if (state === 'stale') {
    return [`when exported, it had been stale since ${since}${why ? `: ${why}` : ''}`, ...warnings];
  }
  return ready ? warnings : ['when exported, it had not been read in full', ...warnings];
}

function controllerRecord(detail: ControllerDetail): RecordOf<'controller'> {
  const { id, namespace, name, workload, health } = detail;
  return {
    ...{ type: 'controller', id, namespace, name, workload, health },
    why: detail.why ?? undefined,
    pods: detail.pods.map((pod) => ({
      ...pod,
      image: pod.image ?? undefined,
      startedAt: parseTime(pod.startedAt),
    })),
    logs: detail.logs.map((log) => ({ ...log, why: log.why ?? undefined })),
    happenings: detail.happenings.map(({ isFirst, ...item }) => ({
      ...item,
      at: Date.parse(item.at),
    })),
    errors: detail.errors.map((error) => ({
      ...error,
      reason: error.reason ?? undefined,
      firstAt: Date.parse(error.firstAt),
      lastAt: Date.parse(error.lastAt),
    })),
  };
}

/** A source and its controllers: all, or those of `only` these kinds. None if it has been removed. */
export async function exportSource(
  view: View,
  key: string,
  only?: GroupKind[],
): Promise<ExportRecord[]> {
  const row = view.sources.get(key);
  if (!row) return [];
  const names = only && new Set(only.map(kindName));
  const isWanted = ({ group, kind }: GroupKind): boolean =>
    names?.has(kindName({ group, kind })) ?? view.overlaps({ source: key, group, kind });

  const kinds = (await visibleKinds(view)).filter(({ source }) => source === key).map(kindOfRow);
  const gapRows = await view.db.selectFrom('gaps').selectAll().where('source', '=', key).execute();
  const gaps = gapRows.map(gapOfRow).filter(({ kind }) => !kind || isWanted(kind));
  if (isSilent(row) && row.present !== null) {
    gaps.push({ from: row.present, to: null, why: COLLECTOR_SILENT });
  }
  const source = presentSource(view, row, 0);
  const records: ExportRecord[] = [
    {
      ...{ type: 'source', key, cluster: row.cluster, at: Date.parse(source.now) },
      ...{ warnings: warningsOf(source), kinds: kinds.filter(isWanted), gaps },
    },
  ];

  for (const controller of await listControllers(view)) {
    if (controller.source !== key || (only && !controller.kinds.some(isWanted))) continue;
    const detail = await controllerDetail(view, controller.id);
    if (detail) records.push(controllerRecord(detail));
  }
  return records;
}
