// Links from a resource or a controller to a team's own tools, made from the config file's templates.
import type { LinkTemplate } from '@/lib/api/overview';
import { formatTime } from '@/lib/model/time';
import type { TimeRange } from '@/lib/timeline/range';

/** A resource, or a controller's workload. */
export interface LinkSubject {
  cluster: string;
  group?: string;
  kind: string;
  namespace: string | null;
  name: string;
  labels?: Record<string, string>;
}

const PLACEHOLDER = /\{\{\s*([^{}\s]+)\s*\}\}/g;
const KNOWN = /^(cluster|group|kind|namespace|name|(from|to)(Ms)?|labels\..+)$/;

export function unknownPlaceholder(url: string): string | undefined {
  return [...url.matchAll(PLACEHOLDER)].find(([, name = '']) => !KNOWN.test(name))?.[0];
}

/** Undefined if the template is for something else, or needs a label that the subject lacks. */
export function fillLink(
  { url, match = {} }: LinkTemplate,
  { cluster, group = '', kind, namespace, name, labels = {} }: LinkSubject,
  { from, to }: TimeRange,
): string | undefined {
  const allows = (names: string[] | undefined, value: string): boolean =>
    names?.includes(value) ?? true;
  const isFor =
    allows(match.clusters, cluster) && allows(match.groups, group) && allows(match.kinds, kind);
  const values: Record<string, string | number | undefined> = {
    ...{ cluster, group, kind, name, namespace: namespace ?? '' },
    ...{
      from: formatTime(from),
      to: formatTime(to),
      fromMs: Math.floor(from),
      toMs: Math.ceil(to),
    },
    ...Object.fromEntries(Object.entries(labels).map(([key, value]) => [`labels.${key}`, value])),
  };
  const isComplete = [...url.matchAll(PLACEHOLDER)].every(([, key = '']) => key in values);
  if (!isFor || !isComplete) return undefined;
  return url.replace(PLACEHOLDER, (_, key: string) => encodeURIComponent(values[key] ?? ''));
}
