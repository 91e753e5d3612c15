import { childPath, valuesAt } from '@/lib/model/field-path';
import { asObject, asText, isFalse, isTrue } from '@/lib/model/json';
import type { JsonObject } from '@/lib/model/json';
import { groupOf } from '@/lib/model/kube';
import type { KubeObject } from '@/lib/model/kube';
import { memoised, splitWords } from '@/lib/model/words';
import type { KindProfile } from '@/lib/profiles/schema';
import { byConvention, byProfile } from './signal';
import type { Signal } from './signal';

export type Switch = Signal['claim'];

const toSwitch = (field: string, text: string, by = byConvention): Switch => ({
  field,
  text,
  grounds: by(field),
});

const SPEC_SWITCHES = [
  'suspend',
  'suspended',
  'paused',
  'pause',
  'unmanaged',
  'pauseReconciliation',
  'reconciliationPaused',
];

const OFF_SWITCHES = ['disabled', 'shutdown', 'stopped', 'halted', 'hibernate', 'hibernated'];

const RECONCILE = '(reconcile|reconciliation|reconciling)';
const PAUSE = '(pause|paused|suspend|suspended)';
const STOP = `(${PAUSE}|skip|disable|disabled|stop|block|ignore)`;

/**
 * Names of annotations and labels, and the values that set them. A bare `reconcile: disabled` is
 * not among them: it speaks to the tool that applies the object, not to the object's controller.
 */
const MARKS: [name: RegExp, value: RegExp][] = [
  [new RegExp(`^(${PAUSE}|unmanaged)$`), /^(true|yes|on|1|)$/i],
  [new RegExp(`^(${STOP} ${RECONCILE}|${RECONCILE} ${STOP})$`), /^(true|yes|on|1)$/i],
  [new RegExp(`^${RECONCILE} \\w+$`), /^(disabled|skip)$/i],
];

const settingValueOf = memoised((key) => {
  const name = splitWords(key.slice(key.lastIndexOf('/') + 1)).join(' ');
  return MARKS.find(([pattern]) => pattern.test(name))?.[1];
});

/** Anybody may call a thing unmanaged. Only under the operator's own domain does that stop it. */
function disowns({ apiVersion }: KubeObject, key: string, value: string): boolean {
  if (value !== 'false' || !key.endsWith('/managed')) return false;
  const [domain = '', group = ''] = [key.split('/')[0], groupOf(apiVersion)].map(
    (one) => `.${one}`,
  );
  return domain.endsWith(group) || group.endsWith(domain);
}

function markIn(object: KubeObject, map: 'annotations' | 'labels'): Switch | undefined {
  const marks = object.metadata[map];
  for (const key in marks) {
    const value = marks[key] ?? '';
    if (!settingValueOf(key)?.test(value) && !disowns(object, key, value)) continue;
    return toSwitch(childPath(`metadata.${map}`, key), `${key}: ${value || '""'}`);
  }
  return undefined;
}

function switchIn(block: JsonObject | undefined, path: string): Switch | undefined {
  const key = block && SPEC_SWITCHES.find((name) => isTrue(block[name]));
  return key ? toSwitch(`${path}.${key}`, `${key}: true`) : undefined;
}

function switchInSpec(object: KubeObject): Switch | undefined {
  const spec = asObject(object.spec);
  const set = switchIn(spec, 'spec');
  const management = asText(spec?.managementState);
  if (set || management?.toLowerCase() !== 'unmanaged') return set;
  return toSwitch('spec.managementState', `managementState: ${management}`);
}

/** The switch by which somebody told the controller to leave the resource alone. */
export function findSuspension(object: KubeObject, profile: KindProfile): Switch | undefined {
  const paths = profile.status?.suspend;
  if (!paths) {
    return switchInSpec(object) ?? markIn(object, 'annotations') ?? markIn(object, 'labels');
  }
  for (const path of paths) {
    const { field, value: wanted } =
      typeof path === 'string' ? { field: path, value: 'true' } : path;
    const set = valuesAt(object, field).find(
      ({ value }) => wanted === undefined || asText(value)?.toLowerCase() === wanted.toLowerCase(),
    );
    if (set) return toSwitch(set.field, `${set.field}: ${asText(set.value) ?? '""'}`, byProfile);
  }
  return undefined;
}

/** A pause of the rollout alone. The controller goes on looking after the members that there are. */
export function findRolloutPause(object: KubeObject): Switch | undefined {
  const spec = asObject(object.spec);
  const key = spec?.updateStrategy ? 'updateStrategy' : 'strategy';
  const strategy = asObject(spec?.[key]);
  return (
    switchIn(strategy, `spec.${key}`) ??
    switchIn(asObject(strategy?.rollingUpdate), `spec.${key}.rollingUpdate`)
  );
}

/** The switch by which the resource itself is turned off. Its controller still looks after it. */
export function findOffSwitch(object: KubeObject): Switch | undefined {
  const spec = asObject(object.spec);
  if (isFalse(spec?.enabled)) return toSwitch('spec.enabled', 'enabled: false');
  const key = OFF_SWITCHES.find((name) => isTrue(spec?.[name]));
  if (key) return toSwitch(`spec.${key}`, `${key}: true`);
  if (spec?.managementState !== 'Removed') return undefined;
  return toSwitch('spec.managementState', 'managementState: Removed');
}
