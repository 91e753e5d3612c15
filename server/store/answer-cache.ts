// The server's one cache. After a change, every open page asks the same few questions, and some of
// them read every resource. An answer is kept until a commit touches a topic that it depends on, so
// a write must announce every topic that it changes.
import { LRUCache } from 'lru-cache';
import type { Topic } from '@/lib/api/overview';
import { MINUTE } from '@/lib/model/time';
import type { View } from './access/view';
import { isUntouchedSince, readSequence } from './changes';
import { digest } from './database/text';

/** In characters of JSON. */
const ROOM = 16_000_000;

interface Entry {
  /** The answer is known to be right up to this commit. */
  sequence: number;
  answer: unknown;
}

export class AnswerCache {
  // Some answers depend on the time as well, as when a problem becomes a week old.
  private readonly entries = new LRUCache<string, Entry>({ maxSize: ROOM, ttl: MINUTE });

  /** `question` names the read and its arguments. Callers share the answer, and must not change it. */
  async answer<Answer>(
    view: View,
    question: unknown,
    topics: readonly Topic[],
    read: () => Promise<Answer>,
  ): Promise<Answer> {
    // A restored backup uses sequence numbers again, but its collectors start with new tokens.
    const writers = [...view.sources.values()].map(({ writer }) => writer);
    const key = digest(JSON.stringify([question, view.scope, writers]));
    const sequence = await readSequence(view);
    const kept = this.entries.get(key);
    if (kept && (await isUntouchedSince(view, topics, kept.sequence, sequence))) {
      kept.sequence = sequence;
      return kept.answer as Answer;
    }
    const answer = await read();
    this.entries.set(key, { sequence, answer }, { size: JSON.stringify([answer]).length });
    return answer;
  }
}
