import type { ObjectKey } from '@/lib/model/kube';
import type { Link, Verdict } from '@/lib/model/verdict';

/** A name such as `shop_web` has a namespace, and others are in `default`. */
export function pipe(id: string): ObjectKey {
  const [name = '', namespace = 'default'] = id.split('_').reverse();
  return { group: 'example.com', kind: 'Pipe', namespace, name };
}

export function linkTo(id: string, relation: Link['relation'] = 'input'): Link {
  const link = { field: 'spec.ref', presence: 'present', optional: false } as const;
  return { ...link, relation, target: pipe(id), resourceId: id };
}

export const SECRET: ObjectKey = { group: '', kind: 'Secret', namespace: 'default', name: 'uri' };

export const NO_SECRET: Link = {
  relation: 'input',
  field: 'spec.secret',
  target: SECRET,
  presence: 'missing',
  optional: false,
};

export function failing(message: string, ...links: Link[]): Verdict {
  const claim = { text: 'Ready=False', message };
  return { reported: 'failed', claim, findings: [], unchecked: [], links };
}

export function waiting(...links: Link[]): Verdict {
  return { ...failing('dependency is not ready', ...links), reported: 'progressing' };
}
