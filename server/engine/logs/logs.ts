/**
 * The engine's part for logs. It turns lines into records, finds the resource that each is about, and
 * classifies it once. It keeps what each workload said apart, and does not know which workload is whose
 * controller. That is decided when a resource is judged, so the order in which things arrive is no matter.
 */
import { lifeStart } from '@/lib/evidence/facts';
import type { MessageSeries } from '@/lib/evidence/message-series';
import { meaningForResource, readWording } from '@/lib/evidence/message-wording';
import { hashText } from '@/lib/evidence/spec-digest';
import { attribute } from '@/lib/logs/attribute';
import { readEcho } from '@/lib/logs/echo';
import { classifyEvent } from '@/lib/logs/event-meaning';
import { detailsOf, fingerprint, headline } from '@/lib/logs/headline';
import { LogReader } from '@/lib/logs/log-reader';
import { classify } from '@/lib/logs/meaning';
import { textOf } from '@/lib/logs/record';
import type { Classification, LogRecord, SubjectDirectory } from '@/lib/logs/record';
import { latest } from '@/lib/model/extremes';
import type { Activity } from '@/lib/model/history';
import { asText } from '@/lib/model/json';
import type { LogCoverage, LogLines, LogOrigin, LogState } from '@/lib/model/observation';
import { MINUTE } from '@/lib/model/time';
import type { Time } from '@/lib/model/time';
import { rightToLogs } from '@/lib/model/verdict';
import type { Change } from '../changes';
import { ensure, SetMap } from '../maps';
import type { KindCatalogue } from '../objects/kind-catalogue';
import type { ObjectIndex, ObservedObject, Resource } from '../objects/object-index';
import type { Policy } from '../policy';
import { LogSource } from './log-source';
import { ActivityLog, SeriesLog } from './message-log';
import type { LogEntry } from './message-log';

export interface LogsOptions {
  now: () => Time;
  policy: Policy;
  horizon: Time;
  keepsHistory: boolean;
  index: ObjectIndex;
  kinds: KindCatalogue;
  /** The workload whose log this is, and the resource that owns its pod. */
  placeOf(origin: LogOrigin): { namespace: string; name: string; owner?: Resource };
  /** False where another workload is known to be the controller. That settles many ambiguous names. */
  mayControl(source: LogSource, resource: Resource): boolean;
}

interface Channel {
  origin: LogOrigin;
  reader: LogReader;
  source: LogSource;
  directory: SubjectDirectory<ObservedObject>;
  owner?: Resource;
}

interface Said {
  series: SeriesLog;
  activity: ActivityLog;
  /** It was said by a pod that the resource owns. */
  isOwned: boolean;
}

/** A line about a new resource can overtake the watch event that tells of it. */
const KEPT_UNATTRIBUTED = 500;
const UNATTRIBUTED_LIFETIME = MINUTE;

const FAILURES = ['error', 'stalled', 'status-refused', 'fatal'];

export class Logs {
  newestTime: Time | undefined;
  readonly sources = new Map<string, LogSource>();
  /** Sources by each of their `subjects`, and by the group that the user gave. */
  readonly bySubject = new SetMap<string, LogSource>();
  /** The sources with a stream whose backlog has not all arrived. */
  readonly pending = new Set<LogSource>();
  private readonly channels = new Map<string, Channel>();
  private readonly unfinished = new Set<Channel>();
  /** For each resource, by the id of the source. */
  private readonly said = new Map<Resource, Map<string, Said>>();
  private unattributed: { channel: Channel; record: LogRecord }[] = [];
  private hasNewResources = false;
  private readonly changedResources = new Set<Resource>();
  private readonly changedSources = new Set<LogSource>();

  constructor(private readonly options: LogsOptions) {}

  get hasUnfinished(): boolean {
    return this.unfinished.size > 0;
  }

  isReading({ id }: LogOrigin): boolean {
    return this.channels.has(id);
  }

  note(change: Change): void {
    if (change.type === 'resource' && change.resource.revisionCount === 1)
      this.hasNewResources = true;
  }

  read({ origin, lines }: LogLines): Change[] {
    const channel = this.channelOf(origin, this.options.policy.logState);
    for (const line of lines) {
      const record = channel.reader.push(line);
      if (record) this.route(channel, record);
    }
    this.unfinished.add(channel);
    return this.takeChanges();
  }

  /** A record is held back until it is known that no line continues it. This ends the wait. */
  finish(): Change[] {
    for (const channel of this.unfinished) {
      const record = channel.reader.flush();
      if (record) this.route(channel, record);
    }
    this.unfinished.clear();
    const oldest = this.options.now() - UNATTRIBUTED_LIFETIME;
    if (this.hasNewResources) {
      this.unattributed = this.unattributed.filter(
        ({ channel, record }) => (record.at ?? 0) > oldest && !this.deliver(channel, record),
      );
    }
    this.hasNewResources = false;
    return this.takeChanges();
  }

  cover({ origin, state, why, dropped = 0 }: LogCoverage): Change[] {
    const { source } = this.channelOf(origin, state);
    const before = source.streams.get(origin.id);
    const since = before?.state === state ? before.since : this.options.now();
    source.streams.set(origin.id, { origin, state, since, why, dropped });
    this.changedSources.add(source);
    return this.takeChanges();
  }

  /** Expects these pods' logs, and forgets those that are no longer followed. */
  follow(origins: LogOrigin[]): Change[] {
    const ids = new Set(origins.map(({ id }) => id));
    for (const [id, { origin, source }] of this.channels) {
      if (ids.has(id) || origin.group !== undefined) continue;
      this.channels.delete(id);
      source.streams.delete(id);
      this.changedSources.add(source);
      if (source.streams.size > 0) continue;
      this.sources.delete(source.id);
    }
    for (const origin of origins) this.channelOf(origin, 'pending');
    return this.takeChanges();
  }

  /** What its own pods, and the sources that `counts` accepts, have said about a resource. */
  seriesAbout(resource: Resource, counts: (source: string) => boolean): MessageSeries[] {
    return [...(this.said.get(resource) ?? [])].flatMap(([source, { series, isOwned }]) =>
      isOwned || counts(source) ? series.series : [],
    );
  }

  takeActivity(resource: Resource, counts: (source: string) => boolean): Activity[] {
    return [...(this.said.get(resource) ?? [])].flatMap(([source, { activity, isOwned }]) => {
      const rows = activity.take();
      return isOwned || counts(source) ? rows : [];
    });
  }

  forget(resource: Resource): void {
    this.said.delete(resource);
  }

  private takeChanges(): Change[] {
    const changes: Change[] = [...this.changedResources].map((resource) => ({
      type: 'log',
      resource,
    }));
    for (const source of this.changedSources) {
      const kinds =
        source.group === undefined ? source.subjects : [...source.subjects, source.group];
      for (const kind of kinds) {
        if (source.streams.size > 0) this.bySubject.add(kind, source);
        else this.bySubject.delete(kind, source);
      }
      if ([...source.streams.values()].some(({ state }) => state === 'pending'))
        this.pending.add(source);
      else this.pending.delete(source);
      changes.push({ type: 'log-source', id: source.id, kinds });
    }
    this.changedResources.clear();
    this.changedSources.clear();
    return changes;
  }

  private channelOf(origin: LogOrigin, state: LogState): Channel {
    return ensure(this.channels, origin.id, () => {
      const { index, kinds, placeOf, mayControl, now } = this.options;
      const { namespace, name, owner } = placeOf(origin);
      const source = ensure(
        this.sources,
        `${namespace}/${name}`,
        () => new LogSource(namespace, name),
      );
      source.group ??= origin.group;
      source.streams.set(origin.id, { origin, state, since: now(), dropped: 0 });
      this.changedSources.add(source);
      const directory: SubjectDirectory<ObservedObject> = {
        named: (word, place) => index.names.named(word, place),
        withUid: (uid) => index.names.byUid.get(uid),
        onlyOfKind: (name) => {
          const [kind, namesake] = kinds.named(name);
          const [only, second] = kind && !namesake ? index.objectsOf(kind) : [];
          return second ? undefined : only;
        },
        isKind: (kind) => kinds.named(kind).length > 0,
        accepts: ({ resource }) => resource !== undefined && mayControl(source, resource),
      };
      return { origin, reader: new LogReader(now), source, directory, owner };
    });
  }

  private route(channel: Channel, record: LogRecord): void {
    const { horizon, keepsHistory, now } = this.options;
    const { source } = channel;
    if ((record.at ?? 0) > horizon) return;
    this.newestTime = latest([this.newestTime, record.at]);
    const [group, kind] = [record.fields.controllerGroup, record.fields.controllerKind].map(asText);
    if (group && kind && source.noteKind({ group, kind }, 'reconciles'))
      this.changedSources.add(source);
    if (this.deliver(channel, record)) return;

    const classification = classify(record);
    if (FAILURES.includes(classification.meaning)) {
      const entry = this.entryOf(channel, record, classification);
      source.noteFailure(entry, textOf(record));
      if (entry.meaning === 'error') source.noteNamelessError(entry);
      if (keepsHistory) source.unattributed.add(entry, detailsOf(record));
      this.changedSources.add(source);
    }
    if ((record.at ?? 0) <= now() - UNATTRIBUTED_LIFETIME) return;
    if (this.unattributed.push({ channel, record }) >= 2 * KEPT_UNATTRIBUTED) {
      this.unattributed = this.unattributed.slice(KEPT_UNATTRIBUTED);
    }
  }

  /** Returns whether the record was about some resource. */
  private deliver(channel: Channel, record: LogRecord): boolean {
    const { owner, directory, source } = channel;
    const subjects = attribute(record, directory);
    for (const { subject, basis } of subjects) {
      const { resource } = subject;
      if (!resource || resource === owner) continue;
      const sign = basis === 'guessed' ? 'mentions' : 'works';
      if (source.noteKind(resource.controllerKind, sign)) this.changedSources.add(source);
      this.file(channel, record, resource);
    }
    // A pod that a resource owns counts for it only with its errors about itself.
    if (owner?.object.resource && subjects.every(({ subject }) => subject.resource === owner)) {
      this.file(channel, record, owner);
      return true;
    }
    return subjects.length > 0;
  }

  private file(channel: Channel, record: LogRecord, resource: Resource): void {
    const { source } = channel;
    const { object, profile, state } = resource;
    const isOwned = resource === channel.owner;
    const classification = classify(record, profile.phrases);
    const meaning = meaningForResource(classification.meaning);
    // Of an earlier life only the errors matter, in case re-creating the resource did not end them.
    const isOfNoMatter = isOwned || (record.at ?? Infinity) < lifeStart(state.facts);
    if (isOfNoMatter && meaning !== 'error') return;

    const entry = this.entryOf(channel, record, classification, resource);
    const bySource = ensure(this.said, resource, () => new Map<string, Said>());
    const { series, activity } = ensure(bySource, source.id, () => {
      for (const id of bySource.keys()) if (!this.sources.has(id)) bySource.delete(id);
      return { series: new SeriesLog(), activity: new ActivityLog(), isOwned };
    });
    const echo = meaning === 'echo' ? readEcho(record) : undefined;
    const said = echo ? `${echo.reason}: ${echo.message}` : textOf(record);
    const read: LogEntry = echo
      ? {
          ...entry,
          ...classifyEvent(echo, object.key.kind, profile.phrases),
          source: 'event',
          text: headline({ ...record, message: said, fields: {} }),
        }
      : entry;
    series.add({ ...read, meaning: meaningForResource(read.meaning) }, () =>
      readWording(said.slice(0, 1000), read.meaning, object.key, profile),
    );
    if (this.options.keepsHistory) activity.add(entry, detailsOf(record));
    this.changedResources.add(resource);
    if (!isOwned) this.noteWork(source, entry, said);
  }

  private noteWork(source: LogSource, entry: LogEntry, said: string): void {
    const isFailure = entry.meaning !== 'error' && FAILURES.includes(entry.meaning);
    if (isFailure) source.noteFailure(entry, said);
    // Work ends some outages. It is told once a minute, as it would otherwise be for every line.
    const isNewMinute = Math.floor(entry.at / MINUTE) > Math.floor((source.workedAt ?? 0) / MINUTE);
    if (entry.meaning !== 'stalled') source.workedAt = latest([source.workedAt, entry.at]);
    if (isFailure || isNewMinute) this.changedSources.add(source);
  }

  private entryOf(
    { origin, source, owner }: Channel,
    record: LogRecord,
    classification: Classification,
    subject?: Resource,
  ): LogEntry {
    const text = headline(record);
    // Without the subject's name, the same error about many resources has one fingerprint.
    const name = subject?.object.key.name;
    const shape = fingerprint(name ? text.replaceAll(name, '#') : text);
    const isNotable = record.level === 'error' || record.level === 'warning';
    const ordinaryLevel = isNotable ? 'warning' : 'info';
    return {
      source: 'log',
      at: record.at ?? this.options.now(),
      level: FAILURES.includes(classification.meaning) ? 'error' : ordinaryLevel,
      fingerprint: hashText(shape).toString(36),
      text,
      raw: record.raw,
      origin: origin.id,
      sender: {
        workload: source.id,
        pod: origin.pod ?? origin.id,
        isOwned: !!subject && subject === owner,
      },
      needs: rightToLogs(origin.namespace ?? ''),
      ...classification,
    };
  }
}
