// An API server writes each audit entry as a line of JSON. EKS passes that line on as a string in
// CloudWatch's records, and so does AKS in Azure Monitor's, unless its own table splits the entry
// into columns. GKE rewrites it as a Cloud Audit Logs entry. All of them become an AuditEntry here.
import { asNumber, asObject, asText, isObject } from '@/lib/model/json';
import type { Json, JsonObject } from '@/lib/model/json';
import { parseTime } from '@/lib/model/time';
import type { Time } from '@/lib/model/time';

/** One request, with its answer. */
export interface AuditEntry {
  id?: string;
  at: Time;
  /** Where an export may mix several clusters, it names them. */
  cluster?: string;
  /** Empty where the request was not answered yet, or was only a dry run. */
  verb: string;
  user: string;
  manager?: string;
  group: string;
  version: string;
  plural: string;
  namespace: string;
  name?: string;
  subresource: string;
  hasSelector?: boolean;
  /** The HTTP status. */
  code: number;
  message?: string;
  request?: Json;
  response?: JsonObject;
}

/** Enough for a record in a batch in a list, as in the results of a query. */
const DEEPEST_WRAPPING = 6;
/** The HTTP status of each gRPC code that stands for a refusal. */
const HTTP_CODES: Record<number, number> = { 0: 200, 3: 422, 6: 409, 7: 403, 10: 409 };
const GKE_RESOURCE =
  /^([^/]+)\/([^/]+)\/(?:namespaces\/([^/]+)\/(?!(?:status|finalize)$))?([^/]+)(?:\/([^/]+))?(?:\/(.+))?$/;

/** Exports write a nested document as a string as often as not. */
function unquoted(value: Json | undefined): Json | undefined {
  if (typeof value !== 'string') return value;
  try {
    return JSON.parse(value) as Json;
  } catch {
    return undefined;
  }
}

/** The API server's own default for a field manager. */
const programOf = (userAgent: unknown): string | undefined => asText(userAgent)?.split('/')[0];

function fromApiServer(event: JsonObject): AuditEntry | undefined {
  const at = parseTime(event.stageTimestamp ?? event.requestReceivedTimestamp);
  if (at === undefined) return undefined;
  const target = asObject(event.objectRef) ?? {};
  const answer = asObject(event.responseStatus) ?? {};
  const uri = asText(event.requestURI) ?? '';
  const tookEffect = event.stage === 'ResponseComplete' && !/[?&]dryRun=/.test(uri);
  return {
    id: asText(event.auditID),
    at,
    cluster: asText(event.cluster),
    verb: (tookEffect && asText(event.verb)) || '',
    user: asText((asObject(event.impersonatedUser) ?? asObject(event.user))?.username) ?? 'unknown',
    manager: /[?&]fieldManager=([^&]+)/.exec(uri)?.[1] ?? programOf(event.userAgent),
    group: asText(target.apiGroup) ?? '',
    version: asText(target.apiVersion) ?? 'v1',
    plural: asText(target.resource) ?? '',
    namespace: asText(target.namespace) ?? '',
    name: asText(target.name),
    subresource: asText(target.subresource) ?? '',
    hasSelector: /[?&](?:label|field)Selector=[^&]/.test(uri),
    code: asNumber(answer.code) ?? 0,
    message: asText(answer.message),
    request: event.requestObject,
    response: asObject(event.responseObject),
  };
}

/** A row of the AKSAudit or AKSAuditAdmin table. */
function fromAks(row: JsonObject): AuditEntry | undefined {
  return fromApiServer({
    auditID: row.AuditId,
    cluster: row._ResourceId,
    stage: row.Stage,
    stageTimestamp: row.StageReceivedTime ?? row.TimeGenerated,
    verb: row.Verb,
    requestURI: row.RequestUri,
    user: unquoted(row.User),
    userAgent: row.UserAgent,
    objectRef: unquoted(row.ObjectRef),
    responseStatus: unquoted(row.ResponseStatus),
    requestObject: unquoted(row.RequestObject),
    responseObject: unquoted(row.ResponseObject),
  });
}

function fromGke(entry: JsonObject, payload: JsonObject): AuditEntry | undefined {
  const at = parseTime(entry.timestamp);
  if (at === undefined || payload.serviceName !== 'k8s.io') return undefined;
  const [, group = '', version = '', namespace = '', plural = '', name, subresource = ''] =
    GKE_RESOURCE.exec(asText(payload.resourceName) ?? '') ?? [];
  const body = (value: Json | undefined): JsonObject | undefined =>
    isObject(value) ? { ...value, '@type': undefined } : undefined;
  const status = asObject(payload.status);
  return {
    id: asText(entry.insertId),
    at,
    cluster: asText(asObject(asObject(entry.resource)?.labels)?.cluster_name),
    verb: asText(payload.methodName)?.split('.').at(-1) ?? '',
    user: asText(asObject(payload.authenticationInfo)?.principalEmail) ?? 'unknown',
    manager: programOf(asObject(payload.requestMetadata)?.callerSuppliedUserAgent),
    group: group === 'core' ? '' : group,
    version,
    plural,
    namespace,
    name,
    subresource,
    // The entry does not show a selector, so it may have had one.
    hasSelector: true,
    code: HTTP_CODES[asNumber(status?.code) ?? 0] ?? 500,
    message: asText(status?.message),
    request: body(payload.request),
    response: body(payload.response),
  };
}

/** The audit entries in a parsed document, however its exporter wrapped them. */
export function auditEntriesIn(value: unknown, depth = 0): AuditEntry[] {
  if (depth > DEEPEST_WRAPPING) return [];
  if (typeof value === 'string')
    return value.includes('"auditID"') ? auditEntriesIn(unquoted(value), depth + 1) : [];
  if (typeof value !== 'object' || value === null) return [];
  const entry = isObject(value) ? entryOf(value) : undefined;
  return entry ? [entry] : Object.values(value).flatMap((item) => auditEntriesIn(item, depth + 1));
}

function entryOf(value: JsonObject): AuditEntry | undefined {
  if (value.auditID) return fromApiServer(value);
  if (value.AuditId) return fromAks(value);
  return isObject(value.protoPayload) ? fromGke(value, value.protoPayload) : undefined;
}
