import { meaningOfEvent } from '@/lib/evidence/event';
import { lifeStart } from '@/lib/evidence/facts';
import { hashText } from '@/lib/evidence/spec-digest';
import { attribute } from '@/lib/logs/attribute';
import { readEcho } from '@/lib/logs/echo';
import { fingerprint, headline } from '@/lib/logs/headline';
import { LogReader } from '@/lib/logs/log-reader';
import { meaningOf } from '@/lib/logs/meaning';
import type { LogRecord, SubjectDirectory } from '@/lib/logs/record';
import type { LogLines, LogOrigin } from '@/lib/model/observation';
import { MINUTE } from '@/lib/model/time';
import type { Time } from '@/lib/model/time';
import { rightToLogs } from '@/lib/model/verdict';
import type { Entry } from './entry';
import { Journal } from './journal';
import type { Remark } from './journal';
import type { Speaker } from './log-book';
import type { Resource } from './resource';
import { POD } from './supporting-kinds';
import type { World } from './world';

interface Channel {
  origin: LogOrigin;
  reader: LogReader;
  speaker: Speaker;
  directory: SubjectDirectory<Entry>;
  /** The resource whose own pod this is. */
  owner?: Resource;
}

/** A line about a new resource can overtake the watch event that tells of it. */
const KEPT_STRAYS = 500;
const STRAY_LIFETIME = MINUTE;

function asEvent(
  remark: Remark,
  record: LogRecord,
  { entry, profile }: Resource,
): Remark | undefined {
  const echo = readEcho(record);
  if (!echo) return undefined;
  const meaning = meaningOfEvent(echo, entry.key.kind, profile);
  const text = headline({ ...record, message: `${echo.reason}: ${echo.message}` });
  return { ...remark, source: 'event', meaning, headline: text };
}

/** Turns log lines into remarks in the journals of the resources that they are about. */
export class LogRouter {
  newestTime: Time | undefined;
  private readonly channels = new Map<string, Channel>();
  private readonly unfinished = new Set<Channel>();
  private strays: { channel: Channel; record: LogRecord }[] = [];

  constructor(private readonly world: World) {}

  get hasUnfinished(): boolean {
    return this.unfinished.size > 0;
  }

  read({ origin, lines }: LogLines): void {
    const channel = this.channels.get(origin.id) ?? this.open(origin);
    for (const line of lines) {
      const record = channel.reader.push(line);
      if (record) this.route(channel, record);
    }
    this.unfinished.add(channel);
  }

  /** A record is held back until it is known that no line continues it. */
  finishRecords(): void {
    for (const channel of this.unfinished) {
      const record = channel.reader.flush();
      if (record) this.route(channel, record);
    }
    this.unfinished.clear();
  }

  retryStrays(): void {
    const oldest = this.world.now() - STRAY_LIFETIME;
    this.strays = this.strays.filter(
      ({ channel, record }) => (record.at ?? 0) > oldest && !this.deliver(channel, record),
    );
  }

  close(originId: string): void {
    this.channels.delete(originId);
  }

  private open(origin: LogOrigin): Channel {
    const { index, table, catalogue, logBook, controllers, now, isLive } = this.world;
    const speaker = logBook.speakerOf(origin, isLive ? 'following' : 'ended');
    const isSubject = ({ resource, key }: Entry): boolean => {
      if (!resource) return false;
      if (origin.group === undefined) return controllers.maySpeak(speaker, resource.controllerKind);
      return key.group === origin.group || resource.controllerKind.endsWith(`.${origin.group}`);
    };
    const directory: SubjectDirectory<Entry> = {
      named: (name, namespace) => index.named(name, namespace).filter(isSubject),
      withUid: (uid) => [table.byUid.get(uid)?.entry].find((entry) => entry && isSubject(entry)),
      isKind: (kind) => catalogue.named(kind).length > 0,
    };
    const channel = {
      origin,
      reader: new LogReader(now),
      speaker,
      directory,
      owner: this.ownerOf(origin, speaker),
    };
    this.channels.set(origin.id, channel);
    // In a capture, a log may be all that shows a controller.
    if (!isLive) controllers.touch('choice');
    return channel;
  }

  private ownerOf(
    { namespace, pod: name = '' }: LogOrigin,
    speaker: Speaker,
  ): Resource | undefined {
    const { index, controllers } = this.world;
    if (controllers.isController(speaker) || /operator|controller/.test(speaker.name))
      return undefined;
    const isHere = ({ key }: Entry): boolean => (namespace ?? key.namespace) === key.namespace;
    const pod = index.named(name).find((entry) => entry.key.kind === POD.kind && isHere(entry));
    if (pod) return index.ancestorsOf(pod).find((ancestor) => ancestor.resource)?.resource;
    // Without the Pod, an ordinal after a resource's name is the one convention to go by.
    if (!/-\d+$/.test(name) || speaker.name.endsWith('manager')) return undefined;
    const words = speaker.name.split('-');
    const namesakes = words
      .map((_, cut) => index.named(words.slice(0, words.length - cut).join('-')))
      .map((named) => named.filter((entry) => entry.resource && isHere(entry)))
      .find((named) => named.length > 0);
    return namesakes?.length === 1 ? namesakes[0]?.resource : undefined;
  }

  private route(channel: Channel, record: LogRecord): void {
    const { horizon = Infinity, isLive, keepsHistory, now, controllers } = this.world;
    if (record.at !== undefined) {
      if (record.at > horizon) return;
      this.newestTime = Math.max(this.newestTime ?? 0, record.at);
    }
    if (this.deliver(channel, record)) return;

    const meaning = meaningOf(record);
    if (meaning === 'stalled') {
      if (!channel.speaker.stall) controllers.touch('choice');
      channel.speaker.noteStall(this.remark(channel, record));
    }
    if (meaning === 'stalled' || meaning === 'error') {
      if (keepsHistory) channel.speaker.journal.file(this.remark(channel, record));
      controllers.touch('health');
    }
    if (isLive && (record.at ?? 0) > now() - STRAY_LIFETIME) {
      this.strays.push({ channel, record });
      if (this.strays.length >= 2 * KEPT_STRAYS) this.strays = this.strays.slice(KEPT_STRAYS);
    }
  }

  private deliver(channel: Channel, record: LogRecord): boolean {
    const { owner, directory } = channel;
    if (owner) {
      const isError = meaningOf(record, owner.profile.phrases) === 'error';
      if (isError && owner.entry.resource) this.note(channel, record, owner);
      return true;
    }
    const subjects = attribute(record, directory);
    for (const { subject } of subjects) {
      if (subject.resource) this.note(channel, record, subject.resource);
    }
    return subjects.length > 0;
  }

  private note(channel: Channel, record: LogRecord, resource: Resource): void {
    const { keepsHistory, agenda, controllers } = this.world;
    const { speaker, owner } = channel;
    const remark = this.remark(channel, record, resource);
    // Of an earlier life only the errors matter, in case re-creating the resource did not end them.
    if (remark.at < lifeStart(resource.state.facts) && remark.meaning !== 'error') return;
    resource.journal ??= new Journal();
    const traced = remark.meaning === 'echo' ? asEvent(remark, record, resource) : remark;
    if (traced) resource.journal.trace(traced);
    if (keepsHistory) resource.journal.file(remark);
    agenda.touch(resource);
    if (owner) return;

    speaker.workedAt = Math.max(speaker.workedAt ?? 0, remark.at);
    if (speaker.stall) controllers.touch('health');
    if (!speaker.kinds.has(resource.controllerKind)) {
      speaker.kinds.add(resource.controllerKind);
      controllers.touch('choice');
    }
  }

  private remark(
    { origin, speaker, owner }: Channel,
    record: LogRecord,
    subject?: Resource,
  ): Remark {
    const text = headline(record);
    const wording = fingerprint(text);
    // Without the subject's name, the same error about many resources has one fingerprint.
    const name = subject?.entry.key.name;
    return {
      at: record.at ?? this.world.now(),
      level: record.level,
      meaning: meaningOf(record, subject?.profile.phrases),
      fingerprint: hashText(name ? wording.replaceAll(name, '#') : wording).toString(36),
      headline: text,
      raw: record.raw,
      origin: origin.id,
      speaker: {
        workload: `${speaker.namespace}/${speaker.name}`,
        pod: origin.pod ?? origin.id,
        owned: !!owner,
      },
      needs: rightToLogs(origin.namespace ?? ''),
    };
  }
}
