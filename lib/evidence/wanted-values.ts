import { asNumber, asObject, asText, isFalse, isObject, objectsIn } from '@/lib/model/json';
import type { JsonObject } from '@/lib/model/json';
import type { KubeObject } from '@/lib/model/kube';

/** A version, image or count that the spec asks for, beside what the status says of it. */
export interface WantedValue {
  field: string;
  wanted: string;
  statusField: string;
  actual: string;
  isApplied: boolean;
  /** The status field's name says that it tells what is running, as `currentVersion` does. */
  isNamedAsActual: boolean;
}

/** A count of members. `part` is the key or the name of the part of the spec that asks for it. */
export interface WantedCount {
  field: string;
  part?: string;
  count: number;
}

const COUNT = /^(replicas|replicaCount|instances|numberOfInstances|members|nodeCount|size)$/;
const COMPARABLE = /^(image|replicas|instances|members|nodeCount|version)$|[a-z]Version$/;
const NOT_THE_PRODUCTS = /^(api|resource|min|max|schema)/;
const TARGETS = ['desiredVersion', 'targetVersion'];
const ACTUAL = ['current', 'running', 'installed', 'deployed', 'actual'];
const VERSION = /^v?\d+(\.\d+)*/;

const AUTOSCALES = /^(auto[sS]cal|hpa$|horizontalPodAutoscaler)/;
const UPGRADES_ITSELF = /^auto\w*Up(grade|date)/i;

function isSwitchedOn(fields: JsonObject, feature: RegExp): boolean {
  return Object.entries(fields).some(
    ([key, value]) => feature.test(key) && !!value && !isFalse(asObject(value)?.enabled ?? value),
  );
}

/** The count that a spec asks for. Beside an autoscaler it is only where the count starts. */
export function readReplicas(object: KubeObject): number | undefined {
  const spec = asObject(object.spec) ?? {};
  const replicas = asNumber(spec.replicas);
  return replicas === undefined || isSwitchedOn(spec, AUTOSCALES) ? undefined : replicas;
}

/** The fields of a spec and of its direct parts, such as `spec.general`. */
function partsOf(spec: JsonObject): [string, JsonObject][] {
  const parts = Object.entries(spec).flatMap(([key, part]): [string, JsonObject][] =>
    isObject(part) && !isFalse(part.enabled) ? [[`spec.${key}`, part]] : [],
  );
  return [['spec', spec], ...parts];
}

export function readWantedCounts(object: KubeObject): WantedCount[] {
  const spec = asObject(object.spec) ?? {};
  const counts: WantedCount[] = [];
  const addFrom = (fields: JsonObject, path: string, part?: string): void => {
    for (const key in fields) {
      const count = fields[key];
      if (typeof count !== 'number' || !COUNT.test(key) || isSwitchedOn(fields, AUTOSCALES))
        continue;
      counts.push({ field: `${path}.${key}`, part, count });
    }
  };
  addFrom(spec, 'spec');
  for (const key in spec) {
    const fields = spec[key];
    if (isObject(fields) && !isFalse(fields.enabled)) addFrom(fields, `spec.${key}`, key);
    if (!Array.isArray(fields) || isSwitchedOn(spec, AUTOSCALES)) continue;
    fields.forEach((item, index) => {
      if (isObject(item) && typeof item.name === 'string' && !isFalse(item.enabled))
        addFrom(item, `spec.${key}[${index}]`, item.name);
    });
  }
  return counts;
}

export const repositoryOf = (image: string): string => image.replace(/(:[^/:@]+)?(@.*)?$/, '');

/** The number at the start of a version, with no `v`. */
export const versionNumberOf = (text: string): string | undefined =>
  VERSION.exec(text)?.[0].replace('v', '');

export function readVersion(object: KubeObject): string | undefined {
  const spec = asObject(object.spec);
  // The version of a chart is not that of what it installs.
  if (spec?.chart !== undefined) return undefined;
  const version = typeof spec?.version === 'string' ? versionNumberOf(spec.version) : undefined;
  return spec && version?.includes('.') && !isSwitchedOn(spec, UPGRADES_ITSELF)
    ? version
    : undefined;
}

/** Whether one version is an earlier one of the same product, as opposed to that of something else. */
export function isJustBefore(actual: string, wanted: string): boolean {
  const [running = [], asked = []] = [actual, wanted].map((text) =>
    versionNumberOf(text)?.split('.').map(Number),
  );
  const place = asked.findIndex((number, index) => number !== running[index]);
  const gap = (asked[place] ?? 0) - (running[place] ?? Infinity);
  return running.length > 1 && gap > 0 && (place > 0 || (gap === 1 && (running[0] ?? 0) > 1));
}

/** `1.2` is met by `v1.2.7`. Undefined where the two cannot be compared, as with `latest`. */
function isMet(key: string, wanted: string, actual: string): boolean | undefined {
  if (COUNT.test(key)) return asNumber(actual) === undefined ? undefined : wanted === actual;
  if (key === 'image') {
    return wanted.includes(':') && !actual.includes('@') ? actual.endsWith(wanted) : undefined;
  }
  const [asked, running] = [wanted, actual].map(versionNumberOf);
  if (!asked || !running) return undefined;
  return `${running}.`.startsWith(`${asked}.`) || `${asked}.`.startsWith(`${running}.`);
}

function compare(
  field: string,
  fields: JsonObject,
  key: string,
  place: string,
  reported: JsonObject,
): WantedValue | undefined {
  const capitalised = key.charAt(0).toUpperCase() + key.slice(1);
  const statusKey = [...ACTUAL.map((word) => word + capitalised), key].find((name) =>
    asText(reported[name]),
  );
  const wanted = asText(fields[field.slice(field.lastIndexOf('.') + 1)]);
  const actual = statusKey && asText(reported[statusKey]);
  const isApplied = wanted && actual ? isMet(key, wanted, actual) : undefined;
  if (!wanted || !actual || isApplied === undefined) return undefined;
  // By convention `status.replicas` counts what runs. More than was asked for may be a sum of shards.
  const isShort = COUNT.test(key) && Number(actual) > 0 && Number(actual) < Number(wanted);
  const isOtherTag = key === 'image' && repositoryOf(actual) === repositoryOf(wanted);
  const isNamedAsActual = statusKey !== key || isShort || isOtherTag;
  return {
    field,
    wanted,
    statusField: `${place}.${statusKey}`,
    actual,
    isApplied,
    isNamedAsActual,
  };
}

export function readWantedValues(object: KubeObject): WantedValue[] {
  const spec = asObject(object.spec);
  const status = asObject(object.status);
  if (!spec || !status) return [];
  const values: WantedValue[] = [];
  for (const [path, fields] of partsOf(spec)) {
    for (const key in fields) {
      const isOfAPart = COUNT.test(key) && fields !== spec;
      if (!COMPARABLE.test(key) || NOT_THE_PRODUCTS.test(key) || isOfAPart) continue;
      if (isSwitchedOn(fields, COUNT.test(key) ? AUTOSCALES : UPGRADES_ITSELF)) continue;
      // A part of the status may mirror a part of the spec, as `atProvider` does `forProvider`.
      const mirror = path.slice('spec.'.length).replace(/^for(?=[A-Z])/, 'at');
      const [field, part] = [`${path}.${key}`, asObject(status[mirror])];
      const value =
        (part && compare(field, fields, key, `status.${mirror}`, part)) ??
        compare(field, fields, key, 'status', status);
      if (value) values.push(value);
    }
  }
  // A spec that follows a channel leaves it to the status to say which version that means.
  const target = TARGETS.find((key) => status[key] !== undefined);
  const followed = target && compare(`status.${target}`, status, 'version', 'status', status);
  if (followed) values.push(followed);
  // Where several parts give a version, the status can tell of only one of them.
  return values.filter(
    (value) =>
      value.isApplied ||
      !values.some(({ statusField, isApplied }) => isApplied && statusField === value.statusField),
  );
}

/** Operators that grew out of a Helm chart give an image as `{repository, tag}`. */
function imageIn({ image }: JsonObject): string | undefined {
  if (typeof image === 'string') return image;
  const { registry, repository, name, tag } = asObject(image) ?? {};
  const path = asText(repository ?? name);
  if (!path || !asText(tag)) return path?.includes(':') && !registry ? path : undefined;
  return `${asText(registry) ? `${asText(registry)}/` : ''}${path}:${asText(tag)}`;
}

const POD_PATH = ['spec', 'template', 'podTemplate', 'podSpec'];

function addImages(fields: JsonObject, images: string[], hasContainers: boolean): void {
  for (const one of [fields, ...(hasContainers ? objectsIn(fields.containers) : [])]) {
    const image = imageIn(one);
    if (image) images.push(image);
  }
  for (const key of POD_PATH) {
    const inner = fields[key];
    if (isObject(inner)) addImages(inner, images, true);
  }
}

/** The images in a spec, in its direct parts and in their pod templates. */
export function readImages(object: KubeObject): string[] {
  const spec = asObject(object.spec) ?? {};
  const images: string[] = [];
  addImages(spec, images, object.kind === 'Pod');
  for (const key in spec) {
    const part = spec[key];
    if (isObject(part) && !POD_PATH.includes(key)) addImages(part, images, false);
  }
  return images;
}
