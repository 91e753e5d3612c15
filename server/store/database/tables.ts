import type { Generated, Selectable } from 'kysely';
import type { AnonymousLink } from '@/lib/api/anonymous-links';
import type { Activity, HappeningType, LaneKind, Tone, Writer } from '@/lib/model/history';
import type { SourceState } from '@/lib/model/observation';
import type { Time } from '@/lib/model/time';
import type { RuleId } from '@/lib/model/verdict';
import type { ClosedFinding, KindStatus } from '@/server/engine/batch';
import type { SourceIdentity } from '@/server/sources/source';

export interface AnonymousLinkRow {
  id: string;
  snapshot_id: string;
  type: AnonymousLink['type'];
  created_by: string;
  expires_at: Time;
  /** What its maker could see at the time, as JSON. */
  scope: string;
}

export interface SignInTables {
  sessions: { digest: string; subject: string; expires_at: Time };
  reviewers: { source: string; public_key: string };
  reviews: { id: string; source: string; asked_at: Time; question: string; answer: string | null };
  signing_keys: { purpose: string; secret: string };
  anonymous_links: AnonymousLinkRow;
}

/** SQLite has no booleans. */
type Flag = 0 | 1;
type JsonText = string;

export const toFlag = (value: boolean): Flag => (value ? 1 : 0);

export interface SourceRow {
  key: string;
  cluster: string;
  context: string | null;
  fingerprint: string | null;
  flags: JsonText | null;
  type: SourceIdentity['type'];
  state: SourceState;
  since: Time;
  why: string | null;
  ready: Flag;
  unread: JsonText;
  warnings: JsonText;
  /** On the cluster's clock. Null before the first commit. */
  present: Time | null;
  /** On the collector's clock. */
  heartbeat_at: Time;
  /** The token of the one writer whose commits are accepted. */
  writer: string | null;
  retired: Flag;
  pruned_before: Time;
  selection: JsonText | null;
  /** Null unless it is an upload. */
  upload_bytes: number | null;
  owner: string | null;
  shared: Flag;
}

/** One kind in one namespace of one source: the unit that scopes and most filters select. */
interface PlaceTable {
  id: Generated<number>;
  source: string;
  api_group: string;
  kind: string;
  namespace: string;
}

interface ResourceTable {
  id: Generated<number>;
  public_id: string;
  place_id: number;
  name: string;
  rank: number;
  label_set: number;
  uid: string | null;
  created_at: Time | null;
  observed_from: Time;
  changed_at: Time;
  deleted_at: Time | null;
  resource_version: string | null;
  /** Added to the engine's span serials, which start again if it has forgotten the resource. */
  serial_base: number;
  last_serial: number;
  recent: JsonText;
  /** Without its findings. */
  verdict: JsonText;
  memory: JsonText | null;
  /** At least the size of its history. */
  history_bytes: number;
  /** Some of its history up to this time was dropped for its size. */
  trimmed_before: Time | null;
}

export interface BodyRow {
  resource_id: number;
  /** The number of the latest revision. */
  revision: number;
  /** Runs ahead of the clock while the status changes often. */
  busy_until: Time;
  body: JsonText;
}

export interface RevisionRow {
  resource_id: number;
  number: number;
  at: Time;
  generation: number | null;
  writer: string | null;
  certainty: Writer['certainty'];
  /** It changed only the status, or timestamps outside the spec. */
  routine: Flag;
  fields: JsonText;
  /** Turns this revision's body into the one before. */
  patch: JsonText | null;
  /** How many later changes it also stands for, not counting timestamps that moved in the status. */
  merged_changes: number;
  /** The time of the body that it holds, where that is later than `at`. */
  merged_until: Time | null;
}

export interface SpanRow {
  resource_id: number;
  serial: number;
  kind: LaneKind;
  type: string;
  status: string;
  tone: Tone;
  reason: string | null;
  message: string | null;
  earlier_messages: JsonText | null;
  from_at: Time;
  to_at: Time | null;
  generation: number | null;
  writer: string | null;
}

export interface ActivityColumns extends Pick<Activity, 'key' | 'source' | 'level'> {
  fingerprint: string;
  reason: string | null;
  text: string;
  origin: string;
  first_at: Time;
  last_at: Time;
  count: number;
  needs: JsonText | null;
}

interface FindingTable {
  id: Generated<number>;
  resource_id: number;
  place_id: number;
  rule: RuleId;
  /** An index into `SEVERITIES`. */
  severity: number;
  since: Time;
  opened_at: Time;
  closed_at: Time | null;
  changed_at: Time;
  resolution: ClosedFinding['resolution'] | null;
  mute_id: string | null;
  summary: string;
  finding: JsonText;
}

/** One resource's part in one row of the inbox. */
export interface ProblemMemberRow {
  problem: string;
  resource_id: number;
  place_id: number;
  /** Null for an honest failure. */
  rule: RuleId | null;
  severity: number;
  since: Time;
  summary: string;
  title: string;
  precedence: number;
  quote: JsonText | null;
}

/** One trouble of one resource, and where it is placed. It stays after it has closed. */
interface TroubleTable {
  id: Generated<number>;
  resource_id: number;
  place_id: number;
  key: string;
  since: Time;
  closed_at: Time | null;
  resolution: ClosedFinding['resolution'] | null;
  mute_id: string | null;
  trouble: JsonText;
  /** Null for a wait that leads to no problem. */
  problem: string | null;
  /** The public id of the resource that it follows from. */
  follows: string | null;
  precedence: number;
  /** Whether the inbox counts it. */
  listed: Flag;
}

export interface KindRow {
  source: string;
  api_group: string;
  kind: string;
  plural: string;
  selected: Flag;
  custom: Flag;
  state: KindStatus['state'];
  why: string | null;
  controller_id: string | null;
  controller_why: string | null;
  printer_columns: JsonText | null;
}

export interface GapRow {
  source: string;
  api_group: string;
  /** Empty for the whole source. */
  kind: string;
  from_at: Time;
  to_at: Time | null;
  why: string;
}

export interface MuteRow {
  id: string;
  origin: 'dashboard' | 'config';
  created_at: Time;
  /** When a process last found it in its config file. */
  renewed_at: Time | null;
  created_by: string | null;
  request: JsonText;
}

export interface Tables extends SignInTables {
  crosscheck_migrations: { name: string };
  clock: { sequence: number };
  changes: { sequence: number; source: string | null; topics: JsonText; places: JsonText };
  sources: SourceRow;
  kinds: KindRow;
  gaps: GapRow;
  places: PlaceTable;
  totals: { place_id: number; rank: number; count: number };
  label_sets: { id: number; source: string; labels: string };
  resources: ResourceTable;
  bodies: BodyRow;
  revisions: RevisionRow;
  spans: SpanRow;
  links: { resource_id: number; target_place: number; target_name: string };
  activity: ActivityColumns & { resource_id: number };
  findings: FindingTable;
  problem_members: ProblemMemberRow;
  troubles: TroubleTable;
  trouble_names: { name: string; seeks: Flag; rank: string; trouble_id: number };
  /** `cause` is null once a later problem has the same one, or it was merged into another. */
  problems: { id: string; cause: string | null; merged_into: string | null };
  controllers: { id: string; source: string; updated_at: Time; status: JsonText };
  controller_activity: ActivityColumns & { controller_id: string };
  happenings: {
    controller_id: string;
    key: string;
    type: HappeningType;
    at: Time;
    text: string;
  };
  claims: { public_id: string; source: string; identity: string; claim: JsonText };
  mutes: MuteRow;
  alert_ledger: { receiver: string; key: string; entry: JsonText };
  snapshots: {
    id: string;
    created_at: Time;
    created_by: string | null;
    subject: string;
    note: string;
    bytes: number;
    content: JsonText;
  };
}

export type PlaceRow = Selectable<PlaceTable>;
export type ResourceRow = Selectable<ResourceTable>;
export type TroubleRow = Selectable<TroubleTable>;
export type FindingRow = Selectable<FindingTable>;
