import type { Facts } from '@/lib/evidence/facts';
import type { Reference } from '@/lib/references/reference';

const MOST_SHARED = 20_000;
const texts = new Map<string, string>();

/** The one copy of a text that many resources have: a namespace, a field's path, a reason. */
export function shared(text: string): string {
  const known = texts.get(text);
  if (known !== undefined) return known;
  if (texts.size >= MOST_SHARED) texts.clear();
  texts.set(text, text);
  return text;
}

export function shareFacts({ key, status, writes }: Facts): void {
  const { claim } = status;
  key.group = shared(key.group);
  key.namespace = shared(key.namespace);
  claim.text = shared(claim.text);
  if (claim.field) claim.field = shared(claim.field);
  if (claim.reason) claim.reason = shared(claim.reason);
  for (const write of writes) write.manager = shared(write.manager);
}

export function shareReference(reference: Reference): void {
  reference.field = shared(reference.field);
  reference.target.namespace = shared(reference.target.namespace);
}
