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

const COMPARABLE = /^(image|replicas|version)$|[a-z]Version$/;
const NOT_THE_PRODUCTS = /^(api|resource|min|max|schema)/;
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
    isObject(part) ? [[`spec.${key}`, part]] : [],
  );
  return [['spec', spec], ...parts];
}

/** `1.2` is met by `v1.2.7`. Undefined where the two cannot be compared, as with `latest`. */
function isMet(key: string, wanted: string, actual: string): boolean | undefined {
  if (key === 'replicas') return wanted === actual;
  if (key === 'image') {
    return wanted.includes(':') && !actual.includes('@') ? actual.endsWith(wanted) : undefined;
  }
  const [asked, running] = [wanted, actual].map((text) => VERSION.exec(text)?.[0].replace('v', ''));
  if (!asked || !running) return undefined;
  return `${running}.`.startsWith(`${asked}.`) || `${asked}.`.startsWith(`${running}.`);
}

export function readWantedValues(object: KubeObject): WantedValue[] {
  const spec = asObject(object.spec);
  const status = asObject(object.status);
  if (!spec || !status) return [];
  const values = partsOf(spec).flatMap(([path, fields]) =>
    Object.keys(fields).flatMap((key): WantedValue[] => {
      const isOfAPart = key === 'replicas' && fields !== spec;
      if (!COMPARABLE.test(key) || NOT_THE_PRODUCTS.test(key) || isOfAPart) return [];
      if (isSwitchedOn(fields, key === 'replicas' ? AUTOSCALES : UPGRADES_ITSELF)) return [];
      const capitalised = key.charAt(0).toUpperCase() + key.slice(1);
      const statusKey = [...ACTUAL.map((word) => word + capitalised), key].find((name) =>
        asText(status[name]),
      );
      const wanted = asText(fields[key]);
      const actual = statusKey && asText(status[statusKey]);
      const isApplied = wanted && actual ? isMet(key, wanted, actual) : undefined;
      if (!wanted || !actual || isApplied === undefined) return [];
      // By convention `status.replicas` counts what runs. More than was asked for may be a sum of shards.
      const isShort = key === 'replicas' && Number(actual) > 0 && Number(actual) < Number(wanted);
      const [field, statusField] = [`${path}.${key}`, `status.${statusKey}`];
      return [
        {
          field,
          wanted,
          statusField,
          actual,
          isApplied,
          isNamedAsActual: statusKey !== key || isShort,
        },
      ];
    }),
  );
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
  if (!path || !asText(tag)) return undefined;
  return `${asText(registry) ? `${asText(registry)}/` : ''}${path}:${asText(tag)}`;
}

/** The images in a spec, in its direct parts and in its pod template. */
export function readImages(object: KubeObject): string[] {
  const spec = asObject(object.spec) ?? {};
  const containers = objectsIn(asObject(asObject(spec.template)?.spec)?.containers);
  return [spec, ...Object.values(spec).filter(isObject), ...containers].flatMap(
    (part) => imageIn(part) ?? [],
  );
}
