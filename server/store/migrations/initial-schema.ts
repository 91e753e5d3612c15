// The first release's schema. Later migrations alter it, and database/tables.ts has the result.

const OF_SOURCE = 'source NAME not null references sources (key) on delete cascade';
const OF_RESOURCE = 'resource_id bigint not null references resources (id) on delete cascade';
const OF_CONTROLLER = 'controller_id NAME not null references controllers (id) on delete cascade';

const ACTIVITY_COLUMNS = `
  key NAME not null, source text not null, fingerprint text not null, level text not null,
  reason text, text text not null, origin text not null,
  first_at NUMBER not null, last_at NUMBER not null, count NUMBER not null, needs text`;

const SOURCES = `
  create table clock (sequence bigint not null);
  insert into clock values (0);
  create table changes (sequence ID, source text, topics text not null, places text not null);

  create table sources (
    key NAME primary key, cluster NAME not null, type text not null,
    state text not null, since NUMBER not null, why text, ready smallint not null,
    unread text not null, warnings text not null,
    present NUMBER, heartbeat_at NUMBER not null, writer text,
    retired smallint not null, pruned_before NUMBER not null, selection text,
    upload_bytes NUMBER, owner text, shared smallint not null
  );
  create table kinds (
    ${OF_SOURCE}, api_group NAME not null, kind NAME not null, plural text not null,
    selected smallint not null, custom smallint not null, state text not null, why text,
    controller_id text, controller_why text,
    primary key (source, api_group, kind)
  ) CLUSTERED;
  create table gaps (
    ${OF_SOURCE}, api_group NAME not null, kind NAME not null,
    from_at NUMBER not null, to_at NUMBER, why text not null,
    primary key (source, api_group, kind, from_at)
  ) CLUSTERED;
  create table claims (
    public_id NAME primary key, ${OF_SOURCE}, identity NAME not null, claim text not null
  ) CLUSTERED;
  create index claims_by_identity on claims (identity, source);`;

// Each index of resources holds the place and the standing, so that a list is filtered within it.
const RESOURCES = `
  create table places (
    id ID, ${OF_SOURCE}, api_group NAME not null, kind NAME not null, namespace NAME not null
  );
  create unique index places_by_kind on places (kind, api_group, source, namespace);
  create unique index places_by_namespace on places (namespace, kind, api_group, source);
  create table totals (
    place_id bigint not null references places (id) on delete cascade,
    standing smallint not null, count integer not null,
    primary key (place_id, standing)
  ) CLUSTERED;
  create table label_sets (id ID, ${OF_SOURCE}, labels text not null);

  create table resources (
    id ID, public_id NAME not null unique, place_id bigint not null, name NAME not null,
    standing smallint not null, label_set bigint not null, uid text,
    created_at NUMBER, observed_from NUMBER not null, changed_at NUMBER not null, deleted_at NUMBER,
    resource_version text, serial_base bigint not null, last_serial bigint not null,
    recent text not null, verdict text not null, memory text
  );
  create index resources_by_standing on resources (standing, name, place_id, label_set);
  create index resources_by_name on resources (name, place_id, standing);
  create index resources_by_place on resources (place_id, name, standing);
  create index resources_by_change on resources (changed_at, place_id, standing);

  create table links (
    ${OF_RESOURCE}, target_place bigint not null, target_name NAME not null,
    primary key (resource_id, target_place, target_name)
  ) CLUSTERED;
  create index links_by_target on links (target_place, target_name);`;

const HISTORY = `
  create table bodies (
    resource_id ID references resources (id) on delete cascade,
    revision integer not null, busy_until NUMBER not null, body text not null
  );
  create table revisions (
    ${OF_RESOURCE}, number integer not null, at NUMBER not null, generation NUMBER,
    writer text, certainty text not null, status_only smallint not null,
    fields text not null, patch text,
    primary key (resource_id, number)
  ) CLUSTERED;
  create table spans (
    ${OF_RESOURCE}, serial bigint not null, kind text not null, type text not null,
    status text not null, tone text not null, reason text, message text,
    from_at NUMBER not null, to_at NUMBER, generation NUMBER, writer text,
    primary key (resource_id, serial)
  ) CLUSTERED;
  create table activity (
    ${OF_RESOURCE}, ${ACTIVITY_COLUMNS}, primary key (resource_id, key)
  ) CLUSTERED;`;

const FINDINGS = `
  create table findings (
    id ID, ${OF_RESOURCE}, place_id bigint not null, rule text not null, severity smallint not null,
    since NUMBER not null, opened_at NUMBER not null, closed_at NUMBER, changed_at NUMBER not null,
    resolution text, mute_id text, summary text not null, finding text not null
  );
  create index findings_by_resource on findings (resource_id, closed_at);
  create index findings_by_change on findings (changed_at, place_id);
  create index findings_by_closing
    on findings (closed_at, place_id, since, rule, mute_id, resource_id);

  create table problem_members (
    problem NAME not null, ${OF_RESOURCE}, place_id bigint not null,
    rule text, severity smallint not null, since NUMBER not null,
    summary text not null, title text not null,
    primary key (problem, resource_id)
  ) CLUSTERED;
  create index problem_members_by_resource on problem_members (resource_id);`;

const CONTROLLERS = `
  create table controllers (
    id NAME primary key, ${OF_SOURCE}, updated_at NUMBER not null, status text not null
  );
  create table happenings (
    ${OF_CONTROLLER}, key NAME not null, type text not null, at NUMBER not null, text text not null,
    primary key (controller_id, key)
  ) CLUSTERED;
  create table controller_activity (
    ${OF_CONTROLLER}, ${ACTIVITY_COLUMNS}, primary key (controller_id, key)
  ) CLUSTERED;`;

const EDITS = `
  create table mutes (
    id NAME primary key, origin text not null,
    created_at NUMBER not null, created_by text, request text not null
  );
  create table snapshots (
    id NAME primary key, created_at NUMBER not null, bytes integer not null, content text not null
  );`;

export const INITIAL_SCHEMA = SOURCES + RESOURCES + HISTORY + FINDINGS + CONTROLLERS + EDITS;
