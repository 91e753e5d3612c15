import { squashed } from './kind-words';

/** A word of a message that is some resource's name, with the signs around it. */
export interface Mention {
  name: string;
  /** What stood before a slash: a namespace, a kind, or both. */
  qualifiers: string[];
  quoted: boolean;
  /** Up to five words before it, nearest last, squashed. */
  before: string[];
  /** The word before it as it was written. */
  label: string;
  after: string;
}

const READ_LENGTH = 600;
const TOKEN = /[\w/][\w./-]*/g;
/** `Kind.v1.group/name.namespace`, as kube-rs writes it. */
const RUST_REFERENCE = /\b([A-Z]\w*)\.v\d[\w.-]*\/([a-z0-9.-]+)\.([a-z0-9-]+)/g;
const OPENING = /["'`[(<]/;
const CLOSING = /["'`\])>\\]/;
const WORDS_BEFORE = /(?:[A-Za-z][\w./-]* ){0,4}[A-Za-z][\w./-]*(?=[ :=]{0,3}\\?["'`[(<]?$)/;
const WORD_AFTER = /^\\?["'`\])>]? ([A-Za-z]+)/;
/** What is reported missing is not the resource that is being worked on. */
const IS_MISSING = /^\\?["'`\])>]? (?:was |is )?(?:not found|does not exist)/;

function describe(text: string, start: number, path: string): Mention | undefined {
  const rest = text.slice(start + path.length, start + path.length + 40);
  if (path.startsWith('/') || rest.startsWith('=') || IS_MISSING.test(rest)) return undefined;
  const qualifiers = path.split('/');
  const words = WORDS_BEFORE.exec(text.slice(Math.max(0, start - 80), start))?.[0].split(' ') ?? [];
  return {
    name: qualifiers.pop() ?? '',
    qualifiers,
    quoted: OPENING.test(text[start - 1] ?? '') && CLOSING.test(rest[0] ?? ''),
    // The API server writes a kind as `queues.example.com`.
    before: words.map((word) => squashed(word.split('.')[0] ?? '')),
    label: words.at(-1) ?? '',
    after: squashed(WORD_AFTER.exec(rest)?.[1] ?? ''),
  };
}

/** `namespace/name/part` is about a part of the resource. */
function beforePart(path: string, isName: (word: string) => boolean): string | undefined {
  const [namespace, name = '', ...parts] = path.includes('/') ? path.split('/') : [];
  return parts.length === 1 && isName(name) ? `${namespace}/${name}` : undefined;
}

export function mentionsIn(message: string, isName: (word: string) => boolean): Mention[] {
  const read = message.slice(0, READ_LENGTH);
  const text = read.includes('.v') ? read.replace(RUST_REFERENCE, '$1/$3/$2') : read;
  const mentions: Mention[] = [];
  TOKEN.lastIndex = 0;
  for (let token = TOKEN.exec(text); token; token = TOKEN.exec(text)) {
    const path = token[0].endsWith('.') ? token[0].replace(/\.+$/, '') : token[0];
    const named = isName(path.slice(path.lastIndexOf('/') + 1)) ? path : beforePart(path, isName);
    const mention = named && describe(text, token.index, named);
    if (mention) mentions.push(mention);
  }
  return mentions;
}

const NAMESPACE_PHRASE =
  /\b(?:in|from|of) (?:the )?(?:namespace|ns):? \\?["'[]?([a-z0-9-]+)|\b[Nn]amespace(?:=|: ?)\\?["']?([a-z0-9-]+)|\bin (?:the )?["']?(?!the |this |same |target )([a-z0-9-]+)["']? namespace/;

export function namespaceIn(message: string): string | undefined {
  const match = NAMESPACE_PHRASE.exec(message.slice(0, READ_LENGTH));
  return match?.[1] ?? match?.[2] ?? match?.[3];
}
