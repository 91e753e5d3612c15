import { asObject, asText, isObject } from '@/lib/model/json';
import type { JsonObject } from '@/lib/model/json';
import type { PartialPiece } from './piece';

const STATUS_KEYS = ['conditions', 'phase', 'observedGeneration'];

function isCondition(value: unknown): boolean {
  const status = asText(asObject(value)?.status) ?? '';
  return (
    isObject(value) && typeof value.type === 'string' && /^(?:true|false|unknown)$/i.test(status)
  );
}

function fieldsOf(value: unknown): JsonObject | undefined {
  if (Array.isArray(value))
    return value.length > 0 && value.every(isCondition)
      ? { status: { conditions: value } }
      : undefined;
  if (!isObject(value)) return undefined;
  if (isCondition(value)) return { status: { conditions: [value] } };
  // `yq '.status'` prints what is inside.
  const isStatus = STATUS_KEYS.some((key) => key in value) || typeof value.state === 'string';
  if (isStatus && !('spec' in value)) return { status: value };
  const { metadata, spec, status } = value;
  const isManifest = typeof value.kind === 'string' && isObject(spec);
  return isObject(status) || isManifest ? { metadata, spec, status } : undefined;
}

/** A part of an object, as people cut it out or as `yq` and `jq` print it. */
export function fragmentOf(value: unknown): PartialPiece | undefined {
  const fields = fieldsOf(value);
  if (!fields) return undefined;
  const { kind, apiVersion } = ('spec' in fields && asObject(value)) || {};
  const { name, namespace } = asObject(fields.metadata) ?? {};
  return {
    type: 'partial',
    form: isCondition(value) ? 'condition' : 'fragment',
    kind: asText(kind),
    apiVersion: asText(apiVersion),
    name: asText(name),
    namespace: asText(namespace),
    fields,
  };
}
