import type { MuteRequest } from '@/lib/api/mutes';

export type MuteReach = Pick<MuteRequest, 'cluster' | 'group' | 'kind' | 'namespace' | 'name'>;

/** What a mute covers, in words: "Every Shovel in namespace shop on prod". */
export function describeReach({ cluster, group, kind, namespace, name }: MuteReach): string {
  const noun = kind ?? 'resource';
  const words = [name === undefined ? `Every ${noun}` : `${kind ?? 'Anything named'} ${name}`];
  if (group && !kind) words.push(`of ${group}`);
  if (namespace) words.push(`in namespace ${namespace}`);
  if (cluster) words.push(`on ${cluster}`);
  return words.join(' ');
}
