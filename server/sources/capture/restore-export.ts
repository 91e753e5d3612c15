import { createHash } from 'node:crypto';
import type { CaptureFilter } from '@/lib/capture/capture-selection';
import type { RecordOf } from '@/lib/export/format';
import { matchesLabels } from '@/lib/model/label-selector';
import { guessPlural } from '@/lib/model/kind';
import { kindName } from '@/lib/model/kube';
import type { Verdict } from '@/lib/model/verdict';
import { selects } from '@/lib/model/selection';
import type { Batch, ControllerChange } from '@/server/engine/batch';
import { restoredId } from '@/server/engine/ids';
import type { JudgedResource } from '@/server/engine/judged';
import type { SourceIdentity } from '../source';
import { compareFindings } from '@/server/store/resources/rows';
import type { StoredChange } from '@/server/store/resources/draft';
import type { ExportedResource, ExportedSource } from './export-reader';

/** A source of an export. Its verdicts are those that were stored: nothing is judged again. */
export interface RestoredCluster {
  identity: SourceIdentity;
  batches: Batch[];
  /** Those that existed when it was exported. */
  resources: JudgedResource[];
}

export interface RestoreOptions {
  cluster?: string;
  keySalt?: string;
  filter: CaptureFilter;
  warnings: string[];
}

type NewId = (id: string) => string;

function lastOfEach<Item>(items: Item[], keyOf: (item: Item) => unknown): Item[] {
  return [...new Map(items.map((item) => [keyOf(item), item])).values()];
}

const labelsOf = ({ revisions }: ExportedResource): Record<string, string> =>
  revisions[0]?.body.metadata.labels ?? {};

function selected(source: ExportedSource, filter: CaptureFilter): ExportedResource[] {
  const plurals = new Map(source.kinds.map((kind) => [kindName(kind), kind.plural]));
  return [...source.resources.values()].filter((resource) => {
    const { group, kind, namespace } = resource.key;
    const plural = plurals.get(kindName(resource.key)) ?? guessPlural(kind);
    return (
      (filter.namespaces.length === 0 || filter.namespaces.includes(namespace)) &&
      selects(filter.selection, { group, plural }) &&
      matchesLabels(filter.labels, labelsOf(resource))
    );
  });
}

function verdictOf({ verdict, findings }: ExportedResource, newId: NewId): Verdict {
  const open = findings.filter(({ closed }) => !closed).map(({ finding }) => finding);
  const links = verdict.links.map((link) => ({
    ...link,
    resourceId: link.resourceId && newId(link.resourceId),
  }));
  return { ...verdict, links, findings: open.sort(compareFindings) };
}

function changeOf(resource: ExportedResource, newId: NewId): StoredChange {
  const { key, uid, createdAt, goneAt, activity, observedFrom, changedAt, findings } = resource;
  const revisions = resource.revisions.toReversed().map(({ at, body, writer, ...restored }) => {
    return { at, body, writer, restored };
  });
  return {
    ...{ id: newId(resource.id), key, uid, createdAt, goneAt, activity, revisions, closed: [] },
    isUnwatched: resource.isUnwatched,
    spans: lastOfEach(resource.spans, ({ serial }) => serial),
    verdict: verdictOf(resource, newId),
    restored: { observedFrom, changedAt, trimmedBefore: resource.trimmedBefore, findings },
  };
}

function controllerOf(record: RecordOf<'controller'>, newId: NewId): ControllerChange {
  const { type, happenings, errors, ...status } = record;
  return {
    status: { ...status, id: newId(status.id) },
    happenings: happenings.map((happening, index) => ({
      ...happening,
      key: happening.key ?? String(index),
    })),
    activity: errors,
  };
}

function sourceKey({ key, at, resources }: ExportedSource, salt = ''): string {
  const hash = createHash('sha256').update(JSON.stringify([salt, key, at, [...resources.keys()]]));
  return `capture-${hash.digest('hex').slice(0, 16)}`;
}

export function restore(source: ExportedSource, options: RestoreOptions): RestoredCluster {
  const { cluster = source.cluster, keySalt, filter } = options;
  const key = sourceKey(source, keySalt);
  const newId: NewId = (id) => restoredId(key, id);
  const kept = selected(source, filter);
  const warnings = [...source.warnings, ...options.warnings];
  const batch: Batch = {
    at: source.at,
    status: { state: 'capture', since: source.at, ready: true, unread: [], warnings },
    resources: kept.map((resource) => changeOf(resource, newId)),
    kinds: lastOfEach(source.kinds, kindName).map((kind) => ({
      ...kind,
      controllerId: kind.controllerId && newId(kind.controllerId),
    })),
    controllers: [...source.controllers.values()].map((record) => controllerOf(record, newId)),
    gaps: lastOfEach(source.gaps, ({ kind, from }) => `${kind ? kindName(kind) : ''} ${from}`),
    claims: [],
  };
  const resources = kept
    .filter(({ goneAt }) => goneAt === undefined)
    .map((resource) => ({
      ...{ id: newId(resource.id), key: resource.key, uid: resource.uid, cluster },
      ...{ labels: labelsOf(resource), verdict: verdictOf(resource, newId) },
    }));
  return { identity: { key, cluster, type: 'capture' }, batches: [batch], resources };
}
