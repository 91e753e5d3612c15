// Only a collector can reach its cluster, so a web process asks it for access reviews through the
// database. This is what the two say to each other. They may be of different versions.
import { compactDecrypt, CompactEncrypt, exportJWK, generateKeyPair, importJWK } from 'jose';
import type { JWK } from 'jose';
import { SECOND } from '@/lib/model/time';
import type { Right } from '@/lib/model/verdict';
import type { Subject } from '@/server/sources/reviewer';
import type { ReviewQueue } from '@/server/store/sign-in/review-queue';

export type Question =
  { type: 'rights'; subject: Subject } | { type: 'token'; token: string; audiences: string[] };

export interface Results {
  /** `*` in a field stands for all. */
  rights: Right[];
  token: Subject | null;
}

/** `why` says why there is no result, in words that are safe to show to whoever asked. */
export type Answer<Result> = { result: Result } | { why: string };

export const ANSWER_WITHIN = 30 * SECOND;

const HEADER = { alg: 'ECDH-ES', enc: 'A256GCM' };

export interface QuestionKeys {
  publicKey: string;
  unseal(sealed: string): Promise<Question>;
}

/** The private key never leaves the collector's memory, so no token can be read from the database. */
export async function createQuestionKeys(): Promise<QuestionKeys> {
  const { publicKey, privateKey } = await generateKeyPair(HEADER.alg);
  return {
    publicKey: JSON.stringify(await exportJWK(publicKey)),
    async unseal(sealed) {
      const { plaintext } = await compactDecrypt(sealed, privateKey);
      return JSON.parse(Buffer.from(plaintext).toString()) as Question;
    },
  };
}

export async function seal(question: Question, publicKey: string): Promise<string> {
  const key = await importJWK(JSON.parse(publicKey) as JWK, HEADER.alg);
  const plaintext = Buffer.from(JSON.stringify(question));
  return new CompactEncrypt(plaintext).setProtectedHeader(HEADER).encrypt(key);
}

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
