import { TOPICS } from '@/lib/api/overview';
import type { Change, Topic } from '@/lib/api/overview';
import { isIn } from '../database/bulk';
import type { Tx } from '../database/database';
import { fromJson } from '../database/text';
import { MOST_LISTED_RESOURCES } from '../write/change-log';
import type { PlaceChange } from '../write/change-log';
import type { View } from './view';

export async function readSequence({ db }: Pick<Tx, 'db'>): Promise<number> {
  return (await db.selectFrom('clock').select('sequence').executeTakeFirstOrThrow()).sequence;
}

async function visibleOf(view: View, changes: PlaceChange[]): Promise<PlaceChange[]> {
  const { visiblePlace } = view;
  if (!visiblePlace) return changes;
  const rows = await view.db
    .selectFrom('places')
    .select('id')
    .where(isIn(view, 'id', [...new Set(changes.map(([place]) => place))]))
    .where(visiblePlace)
    .execute();
  const visible = new Set(rows.map(({ id }) => id));
  return changes.filter(([place]) => visible.has(place));
}

export async function changesSince(view: View, after: number): Promise<Change | undefined> {
  const sequence = await readSequence(view);
  if (after === sequence) return undefined;
  const everything = { sequence, topics: [...TOPICS], resources: null };
  if (!Number.isSafeInteger(after)) return everything;
  const rows = await view.db
    .selectFrom('changes')
    .selectAll()
    .where('sequence', '>', after)
    .execute();
  if (rows.length !== sequence - after) return everything;

  const heard = rows.filter(({ source }) => source === null || view.overlaps({ source }));
  const general = heard.flatMap((row) => fromJson<Topic[]>(row.topics));
  const places = await visibleOf(
    view,
    heard.flatMap((row) => fromJson<PlaceChange[]>(row.places)),
  );
  const topics = new Set([...general, ...places.flatMap(([, placeTopics]) => placeTopics)]);
  if (topics.size === 0) return undefined;

  const ids = new Set(places.flatMap(([, , resources]) => resources ?? []));
  const isListed =
    !general.includes('resources') &&
    ids.size <= MOST_LISTED_RESOURCES &&
    places.every(([, , resources]) => resources !== null);
  return {
    sequence,
    topics: TOPICS.filter((topic) => topics.has(topic)),
    resources: isListed ? [...ids] : null,
  };
}
