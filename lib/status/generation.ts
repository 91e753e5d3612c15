import { childPath, valuesAt } from '@/lib/model/field-path';
import { asNumber, asObject } from '@/lib/model/json';
import type { KubeObject } from '@/lib/model/kube';
import { memoised, splitWords, wordSet } from '@/lib/model/words';
import type { KindProfile } from '@/lib/profiles/schema';
import type { Condition } from './conditions';
import type { StatusReading } from './reading';

type Observed = StatusReading['observedGeneration'];

const STATUS_KEY =
  /^(last|(last|latest)?(observed|reconciled|evaluated|processed|applied|synced|handled))(spec)?generation$/i;

const FILLERS = wordSet('last latest is was');

const namesGeneration = memoised((key) => {
  const words = splitWords(key.slice(key.lastIndexOf('/') + 1));
  // Operators put the two words in either order. A further noun would name some other object.
  const name = words
    .filter((word) => !FILLERS.has(word))
    .sort()
    .join(' ');
  return /^generation (observed|reconciled|processed)$/.test(name);
});

function observed(object: KubeObject, field: string, written: unknown): Observed {
  const value = asNumber(written);
  // Zero was never filled in, and a number from the future is a hash or was copied in a restore.
  const isReal = value !== undefined && value > 0 && value <= (object.metadata.generation ?? value);
  return isReal ? { field, value } : undefined;
}

function inConditions(object: KubeObject, conditions: Condition[]): Observed {
  const summary = conditions.find(({ role }) => role === 'summary');
  const whole = conditions.filter(
    ({ role, isWhole }) => isWhole && (role === 'goal' || role === 'sync'),
  );
  const leaders = summary ? [summary] : whole;
  // A condition about one step may rightly keep the generation at which that step was done.
  if (!leaders.some(({ observedGeneration }) => observedGeneration)) return undefined;
  const newest = conditions.reduce((best, one) =>
    (one.observedGeneration ?? 0) > (best.observedGeneration ?? 0) ? one : best,
  );
  return observed(object, `${newest.claim.field}.observedGeneration`, newest.observedGeneration);
}

function inAnnotations(object: KubeObject): Observed {
  const { annotations } = object.metadata;
  for (const key in annotations) {
    if (!namesGeneration(key)) continue;
    return observed(object, childPath('metadata.annotations', key), annotations[key]);
  }
  return undefined;
}

export function findObservedGeneration(
  object: KubeObject,
  profile: KindProfile,
  conditions: Condition[],
): Observed {
  const path = profile.status?.observedGeneration;
  if (path) {
    const [found] = valuesAt(object, path);
    return found && observed(object, found.field, found.value);
  }
  const status = asObject(object.status);
  const key =
    status?.observedGeneration === undefined
      ? Object.keys(status ?? {}).find((name) => STATUS_KEY.test(name))
      : 'observedGeneration';
  if (key) return observed(object, `status.${key}`, status?.[key]);
  return inConditions(object, conditions) ?? inAnnotations(object);
}
