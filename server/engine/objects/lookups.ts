import { keyText, kindName } from '@/lib/model/kube';
import type { ObjectKey } from '@/lib/model/kube';
import { MINUTE } from '@/lib/model/time';
import type { Time } from '@/lib/model/time';
import type { Reference } from '@/lib/references/reference';
import type { Lookup } from '@/lib/rules/context';
import type { Policy } from '../policy';
import type { KindCatalogue } from './kind-catalogue';
import type { ObjectIndex, ObservedObject } from './object-index';
import type { WatchStates } from './watch-states';

export const BEING_READ = 'it is still being read';

/** A refused GET is tried again, because the permission may be granted later. */
export const RETRY_AFTER = MINUTE;

/** What is known of an object beyond what its watch has told. */
interface Answer {
  isAwaited?: boolean;
  isAbsent?: boolean;
  goneAt?: Time;
  refusal?: { why: string; at: Time };
}

/** `needsGet` is set where only a direct GET of the target can tell more. */
export type LookupResult = Lookup & { needsGet?: boolean };

const listingOf = (key: ObjectKey): string => `${kindName(key)} ${key.namespace}`;

/**
 * Tells whether the objects that resources depend on exist. Watches are not ordered, so in a live
 * cluster an object is missing only once a direct GET has said so. One GET serves all who name it.
 */
export class Lookups {
  private readonly answers = new Map<string, Answer>();
  private readonly listings = new Set<string>();
  private awaited = 0;

  constructor(
    private readonly index: ObjectIndex,
    private readonly watches: WatchStates,
    private readonly kinds: KindCatalogue,
    private readonly policy: Policy,
  ) {}

  get isWaiting(): boolean {
    return this.awaited > 0;
  }

  /** Whether a watch saw the object go, which shows that it was real. */
  wasSeenToGo(key: ObjectKey): boolean {
    return this.answers.get(keyText(key))?.goneAt !== undefined;
  }

  lookUp(reference: Reference): LookupResult {
    const { target, basis, optional } = reference;
    const watch = this.watches.stateOf(target, target.namespace);
    const found = this.index.get(target);
    if (!this.policy.isCurrent(watch) && (watch || !found)) {
      const why = watch ? (watch.why ?? 'its kind is not served') : 'its kind is not watched';
      return { presence: 'unchecked', why: watch?.state === 'pending' ? BEING_READ : why };
    }
    if (found) return this.checkKeys(reference, found);
    if (basis === 'guessed')
      return { presence: 'unchecked', why: 'what the field names is a guess' };

    const answer = this.answers.get(keyText(target));
    if (answer?.isAbsent) return { presence: 'missing', goneAt: answer.goneAt };
    if (this.policy.want && !optional) {
      return { presence: 'unchecked', why: answer?.refusal?.why ?? BEING_READ, needsGet: true };
    }
    if (watch?.state === 'listed') return { presence: 'missing' };
    if (this.listings.has(listingOf(target))) return { presence: 'missing', isInferred: true };
    const place = target.namespace ? ` of namespace ${target.namespace}` : '';
    const why = watch?.why ?? `the capture holds no list of ${this.kinds.pluralOf(target)}${place}`;
    return { presence: 'unchecked', why };
  }

  /** Sends a GET, unless one is under way or was refused a moment ago. */
  get(key: ObjectKey, now: Time): void {
    const answer = this.answers.get(keyText(key));
    if (answer?.isAwaited || now < (answer?.refusal?.at ?? -Infinity) + RETRY_AFTER) return;
    this.set(key, { ...answer, isAwaited: true });
    this.policy.want?.({ type: 'object', key });
  }

  /** In a capture, one object of a listing shows that those which are not beside it are absent. */
  noteListed(key: ObjectKey): void {
    if (!this.policy.want) this.listings.add(listingOf(key));
  }

  /** The object is there, or nothing depends on it any more. */
  forget(key: ObjectKey): void {
    if (this.answers.size > 0) this.set(key, undefined);
  }

  sawGo(key: ObjectKey, at: Time): void {
    this.set(key, { goneAt: at });
  }

  confirmAbsence(key: ObjectKey): void {
    const answer = this.answers.get(keyText(key));
    // A capture's NotFound comes unasked. A live answer may come after its asker has gone.
    if (answer || !this.policy.want) this.set(key, { isAbsent: true, goneAt: answer?.goneAt });
  }

  refuse(key: ObjectKey, why: string, at: Time): void {
    const answer = this.answers.get(keyText(key));
    if (answer) this.set(key, { goneAt: answer.goneAt, refusal: { why, at } });
  }

  private set(key: ObjectKey, answer: Answer | undefined): void {
    const text = keyText(key);
    this.awaited += Number(answer?.isAwaited ?? 0) - Number(this.answers.get(text)?.isAwaited ?? 0);
    if (answer) this.answers.set(text, answer);
    else this.answers.delete(text);
  }

  private checkKeys(
    { keys, target, basis, optional }: Reference,
    found: ObservedObject,
  ): LookupResult {
    const known = keys.length === 0 || basis === 'guessed' || optional ? keys : found.keys;
    if (known) {
      return {
        presence: 'present',
        found,
        missingKeys: keys.filter((key) => !known.includes(key)),
      };
    }
    const needsGet = this.policy.want !== undefined;
    const keysUnchecked = needsGet
      ? (this.answers.get(keyText(target))?.refusal?.why ?? BEING_READ)
      : 'the capture does not show its keys';
    return { presence: 'present', found, missingKeys: [], keysUnchecked, needsGet };
  }
}
