import type { ApiActivity, ApiFinding } from '@/lib/api/resource';
import { findingKey } from '@/lib/model/verdict';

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

/** By position, because the text and time of a repeating error move on while it is open. */
export function evidenceKey(finding: ApiFinding, index: number): string {
  return `${episodeKey(finding)}-${index + 1}`;
}

/** `key` is that of one piece of evidence, or of a whole episode. */
export function holdsEvidence(finding: ApiFinding, key: string | undefined): boolean {
  return key?.split('-')[0] === episodeKey(finding);
}

export function activityKey({ source, fingerprint }: ApiActivity): string {
  return `${source}-${digest(fingerprint)}`;
}
