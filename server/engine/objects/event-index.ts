import type { EventFacts } from '@/lib/evidence/event';
import { lifeStart } from '@/lib/evidence/facts';
import { hashText } from '@/lib/evidence/spec-digest';
import type { ObjectKey } from '@/lib/model/kube';
import { ensure } from '../maps';
import type { ObservedObject } from './object-index';

/** Rules go by the last word on a resource, so only this many of each type are given to them. */
const RECENT = 40;

interface Subject {
  all: Set<EventFacts>;
  /** The newest Warnings, and the newest of the others. */
  recent: [EventFacts[], EventFacts[]];
}

interface Indexed {
  event: EventFacts;
  subject: string;
  /** How often the Event object had counted before its message became the present one. */
  earlierCount: number;
}

/** Tables of events give the kind in lower case, and no group. */
const subjectText = ({ kind, namespace, name }: Omit<ObjectKey, 'group'>): string =>
  `${kind.toLowerCase()}/${namespace}/${name}`;

/** The two Event APIs serve the same objects. */
const ownText = ({ namespace, name }: ObjectKey): string => `${namespace}/${name}`;

const recentOf = ({ recent }: Subject, { activity }: EventFacts): EventFacts[] =>
  recent[activity.level === 'warning' ? 0 : 1];

export function isAbout({ about, activity }: EventFacts, object: ObservedObject): boolean {
  const { key, uid, state } = object;
  if (subjectText(about) !== subjectText(key)) return false;
  if (about.uid !== undefined && uid !== undefined) return about.uid === uid;
  const isOfThisLife = activity.lastAt >= (state ? lifeStart(state.facts) : 0);
  return (about.group ?? key.group) === key.group && isOfThisLife;
}

/** The Events that have not expired. They may arrive before the object that they are about. */
export class EventIndex {
  /** Whether the source has shown any Event at all, whatever it was about. */
  hasSeenAny = false;
  private readonly byOwnKey = new Map<string, Indexed>();
  private readonly bySubject = new Map<string, Subject>();

  set(key: ObjectKey, event: EventFacts): void {
    const previous = this.byOwnKey.get(ownText(key));
    const { activity } = event;
    // An Event can be rewritten with another message. In the history, each message has its own row.
    activity.key += ` ${hashText(activity.text).toString(36)}`;
    let earlierCount = previous?.earlierCount ?? 0;
    if (previous) {
      const before = previous.event.activity;
      if (before.key !== activity.key) earlierCount += before.count;
      if (earlierCount > 0) {
        activity.firstAt = before.key === activity.key ? before.firstAt : activity.lastAt;
        activity.count = Math.max(1, activity.count - earlierCount);
      }
      this.delete(key);
    }
    const text = subjectText(event.about);
    const subject = ensure(this.bySubject, text, (): Subject => ({
      all: new Set(),
      recent: [[], []],
    }));
    this.byOwnKey.set(ownText(key), { event, subject: text, earlierCount });
    subject.all.add(event);
    const recent = recentOf(subject, event);
    const position = recent.findLastIndex((other) => other.activity.lastAt <= activity.lastAt) + 1;
    recent.splice(position, 0, event);
    if (recent.length > RECENT) recent.shift();
  }

  delete(key: ObjectKey): EventFacts | undefined {
    const indexed = this.byOwnKey.get(ownText(key));
    const subject = indexed && this.bySubject.get(indexed.subject);
    if (!indexed || !subject) return undefined;
    const { event } = indexed;
    this.byOwnKey.delete(ownText(key));
    subject.all.delete(event);
    const recent = recentOf(subject, event);
    if (recent.includes(event)) recent.splice(recent.indexOf(event), 1);
    if (subject.all.size === 0) this.bySubject.delete(indexed.subject);
    return event;
  }

  allAbout(object: ObservedObject): EventFacts[] {
    const all = this.bySubject.get(subjectText(object.key))?.all ?? [];
    return [...all].filter((event) => isAbout(event, object));
  }

  recentAbout(object: ObservedObject): EventFacts[] {
    const recent = this.bySubject.get(subjectText(object.key))?.recent ?? [];
    return recent.flat().filter((event) => isAbout(event, object));
  }
}
