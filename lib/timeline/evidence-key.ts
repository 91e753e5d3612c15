import type { ApiActivity, ApiEvidence, ApiFinding } from '@/lib/api/resource';
import { findingKey } from '@/lib/model/verdict';
import { asEvidence } from './gist';

export type KeyedEvidence = ApiEvidence & { key: string };

/** FNV-1a. Keys go into links, which must be short and must not quote a log. */
function digest(text: string): string {
  let hash = 0x811c9dc5;
  for (let index = 0; index < text.length; index++) {
    hash = Math.imul(hash ^ text.charCodeAt(index), 0x01000193);
  }
  return (hash >>> 0).toString(36);
}

/** Stays the same after the finding closes, and differs when the fault comes back. */
export function episodeKey(finding: ApiFinding): string {
  return digest(`${findingKey(finding)} ${Date.parse(finding.since)}`);
}

/** The times, counts and ids in a repeating error move on while its finding is open. */
function wordingOf({ source, text }: ApiEvidence): string {
  const words = text.split(/[^\p{L}\d]+/u).filter((word) => !/\d/.test(word));
  return `${source} ${words.join(' ')}`;
}

/** Each piece with a key that follows what it says, as other pieces come, go and change places. */
export function keyedEvidence(finding: ApiFinding): KeyedEvidence[] {
  const episode = episodeKey(finding);
  const counts = new Map<string, number>();
  return finding.evidence.map((evidence) => {
    const wording = wordingOf(evidence);
    const earlier = counts.get(wording) ?? 0;
    counts.set(wording, earlier + 1);
    return { ...evidence, key: `${episode}-${digest(`${wording} ${earlier}`)}` };
  });
}

/** `key` is that of one piece of evidence, or of a whole episode. */
export function holdsEvidence(finding: ApiFinding, key: string | undefined): boolean {
  return key?.split('-')[0] === episodeKey(finding);
}

/** Whether a key is that of a finding's quotation of this Event or log line. */
export function quotes(key: string | undefined, item: ApiActivity): boolean {
  const wording = key?.match(/^(?!log-|event-)\w+-(\w+)$/)?.[1];
  return wording !== undefined && wording === digest(`${wordingOf(asEvidence(item))} 0`);
}

/** Events with one reason can say quite different things, so each message has a key of its own. */
export function activityKey({ source, fingerprint, text }: ApiActivity): string {
  return `${source}-${digest(source === 'event' ? `${fingerprint} ${text}` : fingerprint)}`;
}
