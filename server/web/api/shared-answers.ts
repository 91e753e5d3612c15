import { promisify } from 'node:util';
import { gzip } from 'node:zlib';
import { LRUCache } from 'lru-cache';

/** Answers also depend on the clock, so none is handed out for longer than this. */
const SHARED_FOR = 250;
const MOST_ANSWERS = 500;
/** What fits in one packet gains nothing by compression. */
const SMALLEST_COMPRESSED = 1024;

/** A successful JSON answer, ready to be sent to any number of readers. */
export interface Encoded {
  plain: Buffer;
  gzipped?: Buffer;
}

export async function encode(answer: Response): Promise<Encoded> {
  const plain = Buffer.from(await answer.arrayBuffer());
  if (plain.length < SMALLEST_COMPRESSED) return { plain };
  return { plain, gzipped: await promisify(gzip)(plain) };
}

/** After a commit every open page asks the same at once, and one read of the store answers all. */
export class SharedAnswers {
  private readonly answers = new LRUCache<string, Promise<Encoded>>({
    max: MOST_ANSWERS,
    ttl: SHARED_FOR,
    ttlAutopurge: true,
  });

  /** `question` must hold all that the answer depends on. */
  async get(question: unknown[], answer: () => Promise<Encoded>): Promise<Encoded> {
    const key = JSON.stringify(question);
    const shared = this.answers.get(key);
    if (shared) return shared;
    const answering = answer();
    this.answers.set(key, answering);
    answering.catch(() => this.answers.delete(key));
    return answering;
  }
}
