import { memoised, splitWords, wordSet } from '@/lib/model/words';

/** What the name of a field tells about its value. */
export interface FieldName {
  /** The words that say what is named: `tls secret` for `tlsSecretKeyRef`. */
  stem: string[];
  suffix?: 'ref' | 'name';
  /** What lies under it is written by the controller. */
  isOutput: boolean;
  /** What lies under it is used once, and may be gone later with nothing wrong. */
  isPassing: boolean;
  /** What lies under it is in the terms of an outside system, where a secret is not a Secret. */
  isExternal: boolean;
  /** What lies under it describes other objects, or matches them. */
  holds?: 'template' | 'opaque';
}

const OUTPUT = wordSet('write output generated publish export');
const PASSING = wordSet(
  'bootstrap init initdb initial restore recovery import clone seed previous fallback default',
);
/** What is named under these is passed on to something else, which may run elsewhere or never. */
const PASSED_ON = wordSet('steps tasks parameters');
const OPAQUE = wordSet(`
  values manifest manifests patch patches selector selectors match matches exclude excludes ignore
  labels annotations metadata affinity tolerations schema subjects filter filters vars variables
  raw generate mutate`);
const EXTERNAL = /\bvault$|secrets? manager|parameter store|^(for|init) provider$/;

function singular(word: string): string {
  return /[^s]s$/.test(word) ? word.slice(0, -1) : word;
}

function suffixOf(words: string[]): FieldName['suffix'] {
  const ending = words.slice(-2).join(' ');
  if (/\b(ref|reference|key selector)$/.test(ending)) return 'ref';
  return words.at(-1) === 'name' ? 'name' : undefined;
}

function holdsOf(written: string[]): FieldName['holds'] {
  const last = written.at(-1) ?? '';
  if (singular(last) === 'template' || (last === 'spec' && written.length > 1)) return 'template';
  const isOpaque = OPAQUE.has(last) || written[0] === 'ignore';
  return isOpaque ? 'opaque' : undefined;
}

export const readFieldName = memoised((key): FieldName => {
  const written = splitWords(key);
  const words = [...written.slice(0, -1), singular(written.at(-1) ?? '')];
  const suffix = suffixOf(words);
  const stem = suffix ? words.slice(0, -1) : [...words];
  // `secretKeyRef` and `writeConnectionSecretToRef` both name a Secret.
  if (suffix === 'ref' && stem.length > 1 && ['key', 'to'].includes(stem.at(-1) ?? '')) stem.pop();
  return {
    stem,
    suffix,
    isOutput: words.some((word) => OUTPUT.has(word)),
    isPassing:
      words.some((word) => PASSING.has(word)) ||
      PASSED_ON.has(key) ||
      stem.join(' ') === 'data source',
    isExternal: EXTERNAL.test(words.join(' ')),
    holds: key.endsWith('KeySelector') ? undefined : holdsOf(written),
  };
});
