import type { ReviewQueue } from '@/server/store/sign-in/review-queue';
import { ANSWER_WITHIN, seal } from './protocol';
import type { Answer, Question, Results } from './protocol';

/** Puts a question to the collector that holds a source. */
export async function askCollector<Asked extends Question>(
  queue: ReviewQueue,
  source: string,
  question: Asked,
): Promise<Answer<Results[Asked['type']]>> {
  const publicKey = await queue.publicKeyOf(source);
  if (!publicKey) return { why: 'no collector is running for it' };
  const sealed = await seal(question, publicKey);
  const answer = await queue.ask(source, sealed, AbortSignal.timeout(ANSWER_WITHIN));
  if (!answer) return { why: 'its collector does not answer' };
  return JSON.parse(answer) as Answer<Results[Asked['type']]>;
}
