import type { GroupKind } from '@/lib/model/kube';
import { memoised, splitWords, wordSet } from '@/lib/model/words';

/** What the name of a field tells about its value. */
export interface FieldName {
  /** The words that say what is named: `tls secret` for `tlsSecretKeyRef`. */
  stem: string[];
  /** The stem as a kind would spell it, in lower case: `tlssecret`. */
  spelling: string;
  suffix?: 'ref' | 'name';
  /** The kind of Kubernetes' own with which the stem ends. */
  builtIn?: GroupKind;
  /** What lies under it is written by the controller. */
  isOutput: boolean;
  /** What lies under it may be gone, or elsewhere, with nothing wrong. */
  isDoubtful: boolean;
  /** What lies under it is in the terms of an outside system, where a secret is not a Secret. */
  isExternal: boolean;
  /** What lies under it describes other objects, or matches them. */
  holds?: 'template' | 'opaque';
}

const BUILT_IN_STEMS: [RegExp, GroupKind][] = [
  [/(^| )secret( target| source)?$|^secrets$/, { group: '', kind: 'Secret' }],
  [/(^| )config ?map( target| source)?$/, { group: '', kind: 'ConfigMap' }],
  [/(^| )service account$/, { group: '', kind: 'ServiceAccount' }],
  [
    /(^| )(persistent volume claim|pvc|existing claim)$|^claim$/,
    { group: '', kind: 'PersistentVolumeClaim' },
  ],
  [/(^| )storage class$/, { group: 'storage.k8s.io', kind: 'StorageClass' }],
  [/^service$/, { group: '', kind: 'Service' }],
];

const OUTPUT = wordSet('write output outputs generated publish export');
const DOUBTFUL = wordSet(`
  bootstrap init initdb initial restore recovery import clone seed steps tasks parameters params
  previous old fallback default defaults`);
const TEMPLATE = wordSet('template templates');
const OPAQUE = wordSet(`
  values manifest manifests patch patches selector selectors match matches exclude excludes ignore
  labels annotations metadata affinity tolerations schema subjects filter filters vars variables
  raw renderers blueprint generate mutate preconditions`);

const EXTERNAL = /\bvault$|secrets? manager|parameter store|^(for|init) provider$/;

function singular(word: string): string {
  return /[^s]s$/.test(word) ? word.slice(0, -1) : word;
}

function suffixOf(last: string): FieldName['suffix'] {
  if (last === 'ref' || last === 'reference') return 'ref';
  return last === 'name' ? 'name' : undefined;
}

function holdsOf(words: string[]): FieldName['holds'] {
  const last = words.at(-1) ?? '';
  if (TEMPLATE.has(last) || (last === 'spec' && words.length > 1)) return 'template';
  const isOpaque = OPAQUE.has(last) || words[0] === 'ignore' || words.join(' ') === 'remote ref';
  return isOpaque ? 'opaque' : undefined;
}

export const readFieldName = memoised((key): FieldName => {
  const written = splitWords(key);
  const words = [...written.slice(0, -1), singular(written.at(-1) ?? '')];
  const isKeySelector = words.slice(-2).join(' ') === 'key selector';
  const suffix = isKeySelector ? 'ref' : suffixOf(words.at(-1) ?? '');
  const stem = suffix ? words.slice(0, -1) : words;
  if (suffix === 'ref' && stem.at(-1) === 'key') stem.pop();
  // `writeConnectionSecretToRef`
  if (stem.length > 1 && stem.at(-1) === 'to') stem.pop();
  const text = stem.join(' ');
  return {
    stem,
    spelling: stem.join(''),
    suffix,
    builtIn: BUILT_IN_STEMS.find(([pattern]) => pattern.test(text))?.[1],
    isOutput: words.some((word) => OUTPUT.has(word)),
    isDoubtful: words.some((word) => DOUBTFUL.has(word)) || text === 'data source',
    isExternal: EXTERNAL.test(words.join(' ')),
    holds: isKeySelector ? undefined : holdsOf(written),
  };
});
