import type { EventFacts } from '@/lib/evidence/event';
import { lifeStart } from '@/lib/evidence/facts';
import { keyText } from '@/lib/model/kube';
import type { ObjectKey } from '@/lib/model/kube';
import type { Entry } from './entry';
import { MultiMap } from './multi-map';

/** Tables of events give the kind in lower case, and no group. */
const subjectText = ({ kind, name }: { kind: string; name: string }): string =>
  `${kind.toLowerCase()}/${name}`;

export function isAbout({ about, activity }: EventFacts, { key, uid, state }: Entry): boolean {
  if (subjectText(about) !== subjectText(key)) return false;
  if (about.uid !== undefined && uid !== undefined) return about.uid === uid;
  const isSamePlace = key.namespace === '' || about.namespace === key.namespace;
  return (
    isSamePlace &&
    (about.group ?? key.group) === key.group &&
    activity.lastAt >= (state ? lifeStart(state.facts) : 0)
  );
}

/** The Events that have not expired. They may arrive before the object that they are about. */
export class EventIndex {
  /** Whether the source has shown any Event at all, whatever it was about. */
  hasSeenAny = false;
  private readonly byOwnKey = new Map<string, EventFacts>();
  private readonly bySubject = new MultiMap<EventFacts>();

  set(key: ObjectKey, event: EventFacts): void {
    this.delete(key);
    this.byOwnKey.set(this.ownText(key), event);
    this.bySubject.add(subjectText(event.about), event);
  }

  delete(key: ObjectKey): EventFacts | undefined {
    const event = this.byOwnKey.get(this.ownText(key));
    if (event) this.bySubject.delete(subjectText(event.about), event);
    this.byOwnKey.delete(this.ownText(key));
    return event;
  }

  about(entry: Entry): EventFacts[] {
    if (this.byOwnKey.size === 0) return [];
    return this.bySubject.get(subjectText(entry.key)).filter((event) => isAbout(event, entry));
  }

  /** The two Event APIs serve the same objects. */
  private ownText(key: ObjectKey): string {
    return keyText({ ...key, group: '' });
  }
}
