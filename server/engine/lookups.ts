import { keyText } from '@/lib/model/kube';
import type { ObjectKey } from '@/lib/model/kube';
import type { Demand } from '@/lib/model/observation';
import { MINUTE } from '@/lib/model/time';
import type { Time } from '@/lib/model/time';
import type { Reference } from '@/lib/references/reference';
import type { Lookup } from '@/lib/rules/dossier';
import type { Coverage } from './coverage';
import type { Entry } from './entry';
import type { KindCatalogue } from './kind-catalogue';
import type { ObjectIndex } from './object-index';

export const BEING_READ = 'it is still being read';

/** A refused GET is tried again, because rights may be granted later. */
export const RETRY_AFTER = MINUTE;

interface Inquiry {
  /** Set while a GET is under way. */
  isAsked: boolean;
  isAbsent?: boolean;
  goneAt?: Time;
  refusal?: { why: string; at: Time };
}

/** Whether the objects that resources name exist. One GET serves all who name the same one. */
export class Lookups {
  private readonly inquiries = new Map<string, Inquiry>();
  private unanswered = 0;

  constructor(
    private readonly index: ObjectIndex,
    private readonly coverage: Coverage,
    private readonly catalogue: KindCatalogue,
    private readonly want: ((demand: Demand) => void) | undefined,
  ) {}

  get isWaiting(): boolean {
    return this.unanswered > 0;
  }

  lookUp(reference: Reference, now: Time): Lookup {
    const { target, certain, optional } = reference;
    const matters = certain && !optional;
    const sight = matters
      ? this.coverage.require(target, target.namespace)
      : this.coverage.sightOf(target, target.namespace);
    if (this.want && sight && sight.state !== 'listed') {
      return {
        presence: 'unchecked',
        why: sight.state === 'pending' ? BEING_READ : (sight.why ?? 'its kind is not served'),
      };
    }
    const found = this.index.get(target);
    if (found) return this.checkKeys(reference, found, now);
    if (!certain) return { presence: 'unchecked', why: 'what the field names is a guess' };
    if (!this.want) return this.absentFromCapture(target, sight?.state === 'listed', sight?.why);
    if (optional)
      return sight ? { presence: 'missing' } : { presence: 'unchecked', why: 'it is optional' };

    const inquiry = this.inquiries.get(keyText(target));
    if (inquiry?.isAbsent) return { presence: 'missing', goneAt: inquiry.goneAt };
    return { presence: 'unchecked', why: this.ask(target, now) };
  }

  /** The object is there, or nobody names it any more. */
  forget(key: ObjectKey): void {
    this.settle(key, undefined);
  }

  /** A watch saw it go. Watches are not ordered, so a GET must still confirm that. */
  sawGo(key: ObjectKey, at: Time): void {
    this.settle(key, { isAsked: false, goneAt: at });
  }

  confirmAbsence(key: ObjectKey): void {
    const inquiry = this.inquiries.get(keyText(key));
    if (inquiry) this.settle(key, { isAsked: false, isAbsent: true, goneAt: inquiry.goneAt });
  }

  refuse(key: ObjectKey, why: string, at: Time): void {
    const inquiry = this.inquiries.get(keyText(key));
    if (inquiry) this.settle(key, { isAsked: false, goneAt: inquiry.goneAt, refusal: { why, at } });
  }

  private settle(key: ObjectKey, inquiry: Inquiry | undefined): void {
    if (this.inquiries.size === 0 && !inquiry) return;
    const text = keyText(key);
    if (this.inquiries.get(text)?.isAsked) this.unanswered--;
    if (inquiry) this.inquiries.set(text, inquiry);
    else this.inquiries.delete(text);
  }

  /** Returns why the answer is not known yet. */
  private ask(key: ObjectKey, now: Time): string {
    const inquiry = this.inquiries.get(keyText(key)) ?? { isAsked: false };
    const isDue = !inquiry.refusal || now >= inquiry.refusal.at + RETRY_AFTER;
    if (!inquiry.isAsked && isDue) {
      inquiry.isAsked = true;
      this.unanswered++;
      this.inquiries.set(keyText(key), inquiry);
      this.want?.({ type: 'object', key });
    }
    return inquiry.refusal?.why ?? BEING_READ;
  }

  private checkKeys(
    { keys, target, certain, optional }: Reference,
    found: Entry,
    now: Time,
  ): Lookup {
    const known = found.keys;
    if (keys.length === 0 || !certain || optional)
      return { presence: 'present', found, missingKeys: [] };
    if (known)
      return {
        presence: 'present',
        found,
        missingKeys: keys.filter((key) => !known.includes(key)),
      };
    const keysUnchecked = this.want ? this.ask(target, now) : 'the capture does not show its keys';
    return { presence: 'present', found, missingKeys: [], keysUnchecked };
  }

  private absentFromCapture(target: ObjectKey, isListed: boolean, why: string | undefined): Lookup {
    if (isListed || this.index.hasAny(target, target.namespace)) return { presence: 'missing' };
    const place = target.namespace ? ` of namespace ${target.namespace}` : '';
    return {
      presence: 'unchecked',
      why: why ?? `the capture holds no ${this.catalogue.pluralOf(target)}${place}`,
    };
  }
}
