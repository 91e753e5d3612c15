import type { Mute, MuteRequest } from '@/lib/api/mutes';
import { loadMutes } from '../rows';
import type { Grant } from '../scope';
import type { View } from './view';

/** What a mute is about, in each source that it applies to. */
function reachOf(view: View, mute: MuteRequest): Grant[] {
  const { cluster, group = '*', kind = '*', namespace = '*' } = mute;
  const named = [...view.sources.values()].filter(
    (source) => cluster === undefined || source.cluster === cluster,
  );
  // Somebody's upload must not stop others from muting a cluster, nor entitle its owner to.
  const watched = named.filter((source) => source.upload_bytes === null);
  return (watched.length > 0 ? watched : named).map(({ key }) => ({
    source: key,
    group,
    kind,
    namespace,
  }));
}

/** To add or remove a mute, one must see all that it can silence. */
export function coversMute(view: View, mute: MuteRequest): boolean {
  if (view.scope.everything) return true;
  const reach = reachOf(view, mute);
  const isOnlyUploads = reach.every(({ source }) => view.source(source).upload_bytes !== null);
  if (reach.length === 0 || (isOnlyUploads && mute.cluster === undefined)) return false;
  return reach.every((grant) => view.covers(grant));
}

/** A mute is listed for those whom it may affect, unless it would tell them an object's name. */
function isVisible(view: View, mute: Mute): boolean {
  if (view.scope.everything) return true;
  const namesObject = mute.name !== undefined;
  return reachOf(view, mute).some((grant) =>
    namesObject ? view.covers(grant) : view.overlaps(grant),
  );
}

export async function listMutes(view: View): Promise<Mute[]> {
  return (await loadMutes(view)).filter((mute) => isVisible(view, mute));
}
