import { sql } from 'kysely';
import type { KindSummary } from '@/lib/api/overview';
import { groupBy } from '@/lib/model/group-by';
import { guessPlural } from '@/lib/model/kind';
import type { PrinterColumn } from '@/lib/model/printer-columns';
import { HOUR } from '@/lib/model/time';
import type { View } from '../access/view';
import { allOf } from '../database/bulk';
import type { KindRow } from '../database/tables';
import { fromJson } from '../database/text';
import { decodeRank, GONE } from '../resources/rank';
import { presentOf } from './liveness';

const HOURS = 24;

type KindKey = Pick<KindRow, 'source' | 'api_group' | 'kind'>;
type Total = KindKey & { rank: number; count: number };
/** Findings that began and ended so many whole hours ago. One that is open ended 0 hours ago. */
type Stretch = KindKey & { began: number; ended: number; count: number };

const keyOf = ({ source, api_group, kind }: KindKey): string => `${source}\0${api_group}\0${kind}`;

function loadTotals(view: View): Promise<Total[]> {
  return view.db
    .selectFrom('places')
    .innerJoin('totals', 'totals.place_id', 'places.id')
    .select(['kind', 'api_group', 'source', 'rank', sql<number>`sum(count)`.as('count')])
    .where('rank', '<', GONE)
    .where('count', '>', 0)
    .where(allOf([view.visiblePlace]))
    .groupBy(['kind', 'api_group', 'source', 'rank'])
    .execute();
}

async function loadStretches(view: View): Promise<Stretch[]> {
  if (view.sources.size === 0) return [];
  const day = sql.lit(HOURS * HOUR);
  const earliest = Math.min(...[...view.sources.values()].map(presentOf));
  const hoursAgo = (column: string): unknown =>
    sql`floor((present - ${sql.ref(column)}) / ${sql.lit(HOUR)})`;
  const { rows } = await sql<Stretch>`
    select kind, api_group, source, count(*) as count,
      case when since < present - ${day} then ${sql.lit(HOURS)} else ${hoursAgo('since')} end as began,
      coalesce(${hoursAgo('closed_at')}, 0) as ended
    from (
      select since, closed_at, kind, api_group, source, ${view.presentOfPlace()} as present
      from findings join places on places.id = place_id
      where (closed_at is null or closed_at > ${earliest - HOURS * HOUR})
        and ${allOf([view.visiblePlace])}
    ) as recent
    where closed_at is null or closed_at > present - ${day}
    group by kind, api_group, source, began, ended`.execute(view.db);
  return rows;
}

function hourlyHistory(stretches: Stretch[]): number[] {
  const history = new Array<number>(HOURS).fill(0);
  for (const { began, ended, count } of stretches) {
    for (let ago = Math.max(0, ended); ago <= Math.max(0, began) && ago < HOURS; ago++) {
      history[ago] = (history[ago] ?? 0) + count;
    }
  }
  return history.reverse();
}

export function printerColumnsOf({ printer_columns: json }: KindRow): PrinterColumn[] | undefined {
  return json === null ? undefined : fromJson<PrinterColumn[]>(json);
}

function summarise(view: View, row: KindRow, totals: Total[], stretches: Stretch[]): KindSummary {
  const counts = { failed: 0, progressing: 0, deleting: 0, unknown: 0, suspended: 0, ready: 0 };
  const pending = { ...counts };
  let [total, withFindings, configuration] = [0, 0, 0];
  for (const { rank, count } of totals) {
    const { state, severity, isPending, isConfiguration } = decodeRank(rank);
    counts[state] += count;
    total += count;
    if (severity) withFindings += count;
    if (isPending) pending[state] += count;
    if (isConfiguration) configuration += count;
  }
  return {
    source: row.source,
    cluster: view.source(row.source).cluster,
    group: row.api_group,
    kind: row.kind,
    plural: row.plural,
    selected: row.selected === 1,
    custom: row.custom === 1,
    state: row.state,
    why: row.why,
    controllerId: row.controller_id,
    controllerWhy: row.controller_why,
    printerColumns: printerColumnsOf(row),
    total,
    counts,
    withFindings,
    pending,
    configuration,
    history: hourlyHistory(stretches),
  };
}

/** A kind that has resources, and of which its source has said nothing else. */
function impliedKind({ source, api_group, kind }: KindKey): KindRow {
  const unknown = { why: null, controller_id: null, controller_why: null, printer_columns: null };
  const plural = guessPlural(kind);
  return { source, api_group, kind, plural, selected: 1, custom: 0, state: 'listed', ...unknown };
}

export async function visibleKinds(view: View): Promise<KindRow[]> {
  const rows = await view.db
    .selectFrom('kinds')
    .selectAll()
    .orderBy('source')
    .orderBy('api_group')
    .orderBy('kind')
    .execute();
  return rows.filter(
    ({ source, api_group, kind }) =>
      !view.source(source).retired && view.overlaps({ source, group: api_group, kind }),
  );
}

export async function listKinds(view: View): Promise<KindSummary[]> {
  const totals = await loadTotals(view);
  const kinds = new Map((await visibleKinds(view)).map((row) => [keyOf(row), row]));
  for (const total of totals) {
    if (!kinds.has(keyOf(total))) kinds.set(keyOf(total), impliedKind(total));
  }
  const totalsOf = groupBy(totals, keyOf);
  const stretchesOf = groupBy(await loadStretches(view), keyOf);
  return [...kinds].map(([key, row]) =>
    summarise(view, row, totalsOf.get(key) ?? [], stretchesOf.get(key) ?? []),
  );
}
