import { CONFLICT } from '@/lib/logs/conventions';
import { asObject, asText, objectsIn } from '@/lib/model/json';
import type { Json } from '@/lib/model/json';
import type { Claim } from '@/lib/model/verdict';
import { splitWords } from '@/lib/model/words';

/** What the message of a failing or waiting status says is wrong. */
export interface Blame {
  /**
   * - `absent`: something does not exist
   * - `unready`: something is not ready
   * - `in-the-way`: something exists that should not
   * - `passing`: a call failed in a way that ends by itself, such as a timeout
   * - `conflict`: a write lost a race with another, which the next pass gets past
   * - `last-pass`: the last attempt to reconcile failed, for whatever reason
   * - `unstated`: there is no message
   * - `other`: the message says something else
   */
  fault:
    | 'absent'
    | 'unready'
    | 'in-the-way'
    | 'passing'
    | 'conflict'
    | 'last-pass'
    | 'unstated'
    | 'other';
  /** The object, where the message has the API server's or a resolver's own form. */
  object?: { kind?: string; name: string };
  /** Every word of the message that could be an object's name. */
  names: string[];
  /** The word that says what kind of thing it is, in lower case. */
  noun?: string;
}

const LONGEST_MESSAGE = 1000;

/** The API server's own wording, which controllers pass on: `secrets "db" not found`. */
const NOT_FOUND =
  /([A-Za-z]+)(?:\.[\w.-]+)?(?: resource| object)? \\?["']?(?:[\w.-]+\/)?([\w.-]+)\\?["']? (?:is |was )?(?:not found|does not exist)/;
const ALREADY_EXISTS = /([A-Za-z]+)(?:\.[\w.-]+)? \\?["']([\w.-]+)\\?["'] already exists/;
/** Go's resolver. A host of one label, or under `.svc`, is a Service. */
const NO_SUCH_HOST = /lookup ([a-z0-9-]+)(?:\.[a-z0-9-]+\.svc[\w.]*)?(?: on \S+)?: no such host/;
const CALLED_HOST =
  /(?::\/\/|dial tcp )(?!localhost)([a-z][a-z0-9-]*)(?:\.[a-z0-9-]+\.svc[\w.]*)?:\d/;
const ABSENT = /not found|does not exist|missing/i;
/** What is absent is inside an object, which may well exist. */
const CONTENT = /(^|\s)(key|field|property)\s/i;
const UNREADY =
  /not (yet )?(ready|available|healthy)|unavailable|unhealthy|unready|waiting (for|on) .*(ready|available)|(workload|rollout) (is )?in progress/i;
/** A workload that does not come up, in a message or a reason. A refused update of one is not this. */
const WORKLOAD_DOWN =
  /\b(pod|container|replica|member|deployment|stateful ?set|daemon ?set)s?\b.{0,60}\b(crash|not (ready|running|available)|unavailable|failed to start|become ready)|crash ?loop|image ?pull ?back|progress ?deadline/i;
/** The errors of Go's network code, of HTTP and of the API server that a retry gets past. */
export const PASSING =
  /connection (refused|reset)|i\/o timeout|deadline exceeded|timed out|no route to host|\bEOF\b|too many requests|throttl|rate limit|\b(429|50[234])\b|object has been modified|failed calling webhook|no endpoints available/i;
const NO_CONNECTION = /\b(error connecting|(cannot|could not|unable to|failed to) connect) to\b/i;
const FAILED_PASS = /\b(sync|synchroni[sz]|reconcil)\w* (false|failed|failure|error)/;
const NOUN_BEFORE_FAULT =
  /(\w+) (?:is |are |was )?(?:not (?:yet )?(?:found|ready|available|healthy)|missing|does not exist|unavailable|unhealthy|to (?:be|become) ready)\.?$/i;
const NOUN_AFTER_MISSING = /^missing (?:\w+ ){0,3}(\w+)\.?$/i;

/** Some kinds keep the real messages in a list of errors inside the condition. */
function messagesOf({ message, reason }: Claim, status: Json | undefined): string {
  const nested = objectsIn(asObject(status)?.conditions)
    .flatMap(({ errors }) => objectsIn(errors))
    .map((error) => asText(error.message));
  const prose = reason?.includes(' ') ? reason : undefined;
  const own = message ?? prose ?? asText(asObject(status)?.description) ?? '';
  return (nested.length > 0 ? nested.join(' ') : own).slice(0, LONGEST_MESSAGE);
}

function nounIn(message: string): string | undefined {
  // "Missing token in secret" blames the token.
  if (/\b(key|field|in|from)\b/i.test(message)) return undefined;
  const [, noun] = NOUN_AFTER_MISSING.exec(message) ?? NOUN_BEFORE_FAULT.exec(message) ?? [];
  return noun?.toLowerCase();
}

/** The name of the object that an error says was not found. */
export const absentNameIn = (error: string): string | undefined => NOT_FOUND.exec(error)?.[2];

export function readBlame(claim: Claim, status: Json | undefined): Blame {
  const message = messagesOf(claim, status);
  const [, host] = NO_SUCH_HOST.exec(message) ?? [];
  if (host) return { fault: 'absent', object: { kind: 'Service', name: host }, names: [host] };

  if (CONFLICT.test(message.toLowerCase())) return { fault: 'conflict', names: [] };

  const [, obstacleKind, obstacle] = ALREADY_EXISTS.exec(message) ?? [];
  if (obstacle) {
    return { fault: 'in-the-way', object: { kind: obstacleKind, name: obstacle }, names: [] };
  }
  const quoted = [...message.matchAll(/["']([\w./-]+)\\?["']/g)].map(([, text = '']) => text);
  const names = (quoted.length > 0 ? quoted.join(' ') : message).split(/[^\w.-]+/);
  const noun = nounIn(message);
  if (ABSENT.test(message) && !CONTENT.test(message)) {
    const [, kind, name] = NOT_FOUND.exec(message) ?? [];
    return { fault: 'absent', object: name ? { kind, name } : undefined, names, noun };
  }
  const isDown = [message, splitWords(claim.reason ?? '').join(' ')].some((text) =>
    WORKLOAD_DOWN.test(text),
  );
  if (isDown || UNREADY.test(message)) return { fault: 'unready', names, noun };
  const [, called] = CALLED_HOST.exec(message) ?? [];
  const blamed = called
    ? { object: { kind: 'Service', name: called }, names: [called] }
    : { names };
  if (PASSING.test(message) || NO_CONNECTION.test(message)) return { fault: 'passing', ...blamed };
  const words = splitWords(`${claim.text} ${claim.reason ?? ''}`).join(' ');
  if (FAILED_PASS.test(words)) return { fault: 'last-pass', ...blamed };
  return { fault: message || claim.reason ? 'other' : 'unstated', ...blamed };
}
