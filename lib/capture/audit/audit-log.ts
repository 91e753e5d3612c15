import type { AuditedWrite } from '@/lib/evidence/audit';
import { isBuiltIn } from '@/lib/model/built-in';
import { asObject, asText, objectsIn } from '@/lib/model/json';
import type { Json, JsonObject } from '@/lib/model/json';
import { groupOf } from '@/lib/model/kube';
import type { Time } from '@/lib/model/time';
import { LIMITS } from '../limits';
import type { AuditEntry } from './audit-entries';

export interface LoggedWrite extends AuditedWrite {
  id?: string;
  /** As JSON: the object that the API server answered with or, with `isRequest`, what it was sent. */
  body?: string;
  isRequest?: boolean;
}

/** The writes to one name. */
export interface AuditedName extends Pick<
  AuditEntry,
  'group' | 'version' | 'plural' | 'namespace'
> {
  name: string;
  writes: LoggedWrite[];
  /** It is built in, so only its last state matters. */
  isEvidence: boolean;
  /** Its oldest writes were dropped to stay within the limit. */
  isCut?: boolean;
}

const VERBS = ['create', 'update', 'patch', 'delete'] as const;
const REFUSALS = [403, 409, 422];
/** The built-in kinds that rules read. A Lease would seem to lapse wherever the log ends early. */
const EVIDENCE =
  /^(?:customresourcedefinitions|events|pods|deployments|statefulsets|daemonsets|replicasets|jobs|horizontalpodautoscalers|persistentvolumeclaims|(?:cluster)?role(?:binding)?s)$/;
/** Of these it is enough to know that they exist, which a log with no bodies shows too. */
export const REFERENCED = /^(?:secrets|configmaps|services|serviceaccounts)$/;
const WRITES_OF_EVIDENCE = 2;
const WRITES_OF_RESOURCE = 4096;
const SIZE_WITHOUT_BODY = 250;

const sizeOf = ({ body, refusal }: LoggedWrite): number =>
  SIZE_WITHOUT_BODY + (body?.length ?? 0) + (refusal?.message?.length ?? 0);
export const byTime = (a: LoggedWrite, b: LoggedWrite): number => a.at - b.at;

/** A value that is never read need not be held until the redactor sees it. */
function withKeysOnly({ apiVersion, kind, type, metadata, ...rest }: JsonObject): JsonObject {
  const keys = [rest.data, rest.stringData, rest.binaryData].flatMap((data) =>
    Object.keys(asObject(data) ?? {}),
  );
  const data = Object.fromEntries(keys.map((key) => [key, '']));
  return {
    apiVersion,
    kind,
    type,
    metadata: { ...asObject(metadata), annotations: undefined },
    data,
  };
}

function bodyOf(entry: AuditEntry): Pick<LoggedWrite, 'body' | 'isRequest'> {
  const { verb, group, plural, subresource, request, response } = entry;
  if (subresource === 'scale') return {};
  const isRequest = asText(asObject(response?.metadata)?.name) === undefined;
  let body: Json | undefined = isRequest ? request : response;
  if (isRequest && (verb === 'delete' || response)) return {};
  if (group === '' && (plural === 'secrets' || plural === 'configmaps')) {
    const whole = isRequest && verb === 'patch' ? undefined : asObject(body);
    body = whole && withKeysOnly(whole);
  }
  return typeof body === 'object' && body ? { body: JSON.stringify(body), isRequest } : {};
}

function isAboutResource({ request, response }: AuditEntry): boolean {
  const event = response ?? asObject(request);
  const about = asObject(event?.involvedObject ?? event?.regarding);
  const kind = { group: groupOf(asText(about?.apiVersion) ?? ''), kind: asText(about?.kind) ?? '' };
  return about !== undefined && (kind.kind === 'Namespace' || !isBuiltIn(kind));
}

/**
 * Collects the writes of an audit log, from any number of files in any order. Its memory is bounded:
 * past the limit, the objects with the most writes lose their oldest.
 */
export class AuditLog {
  readonly names = new Map<string, AuditedName>();
  /** Deletions of everything of a kind in a namespace, as when the namespace goes. */
  readonly sweeps = new Map<string, LoggedWrite>();
  readonly clusters = new Set<string>();
  from: Time = Infinity;
  to: Time = 0;
  private size = 0;
  private mostWrites = WRITES_OF_RESOURCE;

  constructor(private limit: number = LIMITS.auditedWrites) {}

  add(entry: AuditEntry): void {
    const { at, cluster, group, plural, subresource } = entry;
    if (cluster) this.clusters.add(cluster);
    if (cluster && cluster !== this.clusters.values().next().value) return;
    this.from = Math.min(this.from, at);
    this.to = Math.max(this.to, at);
    if (entry.verb === 'deletecollection') return this.addSweep(entry);

    const verb = VERBS.find((known) => known === entry.verb);
    const name = entry.name ?? asText(asObject(entry.response?.metadata)?.name);
    if (!verb || !name || !/^(?:|status|scale|finalize)$/.test(subresource)) return;
    const isNamespace = group === '' && plural === 'namespaces';
    const isEvidence = !isNamespace && (group === '' || isBuiltIn({ group, kind: '' }));
    const write = this.writeOf(entry, verb, isEvidence);
    if (!write) return;

    const namespace = isNamespace ? '' : entry.namespace;
    const key = `${kindIn({ group, plural, namespace })}/${name}`;
    const { version } = entry;
    const audited = this.names.get(key) ?? {
      group,
      version,
      plural,
      namespace,
      name,
      isEvidence,
      writes: [],
    };
    this.names.set(key, audited);
    audited.writes.push(write);
    this.size += sizeOf(write);
    const most = isEvidence ? WRITES_OF_EVIDENCE : this.mostWrites;
    if (audited.writes.length > 2 * most) this.trim(audited, most);
    if (this.size > this.limit) this.makeRoom();
  }

  private writeOf(
    entry: AuditEntry,
    verb: LoggedWrite['verb'],
    isEvidence: boolean,
  ): LoggedWrite | undefined {
    const { id, at, user, manager, code, message, plural } = entry;
    const write = { id, at, user, manager, verb, isStatus: entry.subresource === 'status' };
    if (REFUSALS.includes(code) && !isEvidence && (verb === 'update' || verb === 'patch'))
      return { ...write, refusal: { code, message } };
    if (code < 200 || code > 299) return undefined;
    if (!isEvidence || REFERENCED.test(plural)) return { ...write, ...bodyOf(entry) };

    if (!EVIDENCE.test(plural) || (plural === 'events' && !isAboutResource(entry)))
      return undefined;
    const body = bodyOf(entry);
    return body.body || verb === 'delete' ? { ...write, ...body } : undefined;
  }

  private addSweep(entry: AuditEntry): void {
    const { at, user, code, hasSelector, response } = entry;
    const deleted = objectsIn(response?.items);
    for (const { metadata } of deleted) {
      const name = asText(asObject(metadata)?.name);
      this.add({ ...entry, id: undefined, verb: 'delete', name, response: undefined });
    }
    const isLatest = at > (this.sweeps.get(kindIn(entry))?.at ?? 0);
    if (code === 200 && !response && !hasSelector && isLatest)
      this.sweeps.set(kindIn(entry), { at, user, verb: 'delete', isStatus: false });
  }

  /** Keeps the newest writes, and the newest whole body however many refusals came after it. */
  private trim(audited: AuditedName, most: number): void {
    const dropped = audited.writes
      .sort(byTime)
      .splice(0, Math.max(0, audited.writes.length - most));
    const isWhole = ({ body, isRequest, verb }: LoggedWrite): boolean =>
      body !== undefined && !(isRequest && verb === 'patch');
    const base = audited.writes.some(isWhole) ? undefined : dropped.findLast(isWhole);
    if (base) audited.writes.unshift(base);
    for (const write of dropped) if (write !== base) this.size -= sizeOf(write);
    audited.isCut ||= dropped.some((write) => write !== base);
  }

  private makeRoom(): void {
    while (this.size > this.limit * 0.75 && this.mostWrites > WRITES_OF_EVIDENCE) {
      this.mostWrites = Math.floor(this.mostWrites * 0.75);
      for (const audited of this.names.values())
        if (audited.writes.length > this.mostWrites) this.trim(audited, this.mostWrites);
    }
    // What is left is the last state of each object, which a dump would need room for too.
    this.limit = Math.max(this.limit, this.size * 1.25);
  }
}

export function kindIn({
  group,
  plural,
  namespace,
}: Pick<AuditEntry, 'group' | 'plural' | 'namespace'>): string {
  return `${group}/${plural}/${namespace}`;
}
