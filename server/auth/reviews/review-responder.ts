import { setMaxListeners } from 'node:events';
import { LRUCache } from 'lru-cache';
import { MINUTE } from '@/lib/model/time';
import type { Right } from '@/lib/model/verdict';
import type { Reviewer, Subject } from '@/server/sources/reviewer';
import type { OpenQuestion } from '@/server/store/sign-in/review-queue';
import type { SignInStore } from '@/server/store/sign-in/sign-in-store';
import { Throttle } from '@/server/common/throttle';
import { messageOf, UserError } from '@/server/common/user-error';
import { ANSWER_WITHIN, createQuestionKeys } from './protocol';
import type { Answer, Question, QuestionKeys } from './protocol';
import { PermissionSurvey } from './survey';

const POLL_INTERVAL = 20;

/** The collector's side: answers the web processes' questions about one cluster. */
export class ReviewResponder {
  private readonly answering = new Set<string>();
  private readonly refusals = new LRUCache<string, Set<string>>({
    max: 1000,
    ttl: 5 * MINUTE,
    updateAgeOnGet: true,
    memoMethod: () => new Set(),
  });

  constructor(
    private readonly store: SignInStore,
    private readonly source: string,
    private readonly reviewer: Reviewer,
    private readonly warn: (text: string) => void,
  ) {}

  /** Returns how to close it. */
  async open(): Promise<() => Promise<void>> {
    const keys = await createQuestionKeys();
    const look = new Throttle(POLL_INTERVAL, () => this.takeQuestions(keys), this.report);
    const leave = await this.store.reviews.attend(this.source, keys.publicKey, () =>
      look.request(),
    );
    return () => {
      look.stop();
      return leave();
    };
  }

  private readonly report = (error: unknown): void =>
    this.warn(`an access review failed: ${messageOf(error)}`);

  private async takeQuestions(keys: QuestionKeys): Promise<void> {
    // This is copied first, or a question that is answered during the read would be taken again.
    const taken = new Set(this.answering);
    for (const question of await this.store.reviews.open(this.source)) {
      if (taken.has(question.id)) continue;
      this.answering.add(question.id);
      void this.reply(question, keys)
        .catch(this.report)
        .finally(() => this.answering.delete(question.id));
    }
  }

  private async reply({ id, question }: OpenQuestion, keys: QuestionKeys): Promise<void> {
    const unsealed = await keys.unseal(question).catch(() => undefined);
    const answer = unsealed ? await this.answer(unsealed) : { why: 'its collector has changed' };
    await this.store.reviews.answer(id, JSON.stringify(answer));
  }

  private async answer(question: Question): Promise<Answer<unknown>> {
    const done = new AbortController();
    const timer = setTimeout(() => done.abort(new Error('it took too long')), ANSWER_WITHIN);
    setMaxListeners(0, done.signal);
    try {
      return { result: await this.resultOf(question, done.signal) };
    } catch (error) {
      this.report(error);
      // Any other message may hold addresses and names that are not for whoever asked.
      return { why: error instanceof UserError ? error.message : 'its API server does not answer' };
    } finally {
      clearTimeout(timer);
      done.abort();
    }
  }

  private async resultOf(question: Question, signal: AbortSignal): Promise<unknown> {
    if (question.type === 'rights') return this.survey(question.subject, signal);
    if (question.type !== 'token') throw new UserError('its collector needs an upgrade');
    return (await this.reviewer.identify(question.token, question.audiences, signal)) ?? null;
  }

  private async survey(subject: Subject, signal: AbortSignal): Promise<Right[]> {
    return new PermissionSurvey(
      await this.store.inventory(this.source),
      (action) => this.reviewer.allows(subject, action, signal),
      this.refusals.memo(JSON.stringify(subject)),
    ).run();
  }
}
