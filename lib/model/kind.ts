import { asObject, asText, objectsIn, stringsIn } from './json';
import type { JsonObject } from './json';
import type { GroupKind, KubeObject } from './kube';
import { readPrinterColumns } from './printer-columns';
import type { PrinterColumn } from './printer-columns';

/** What a CRD, or API discovery, says about a kind. */
export interface KindInfo extends GroupKind {
  version: string;
  plural: string;
  shortNames: string[];
  namespaced: boolean;
  /** Undefined where that cannot be told. */
  declaresStatus?: boolean;
  hasStatusSubresource?: boolean;
  /** False where its status schema lists its fields, and none of them can hold a state. */
  mayReportState?: boolean;
  /** The OpenAPI schema of `spec`. */
  specSchema?: JsonObject;
  /** The CRD's labels, which help to find its controller. */
  labels?: Record<string, string>;
  printerColumns?: PrinterColumn[];
}

export function kindFromCrd(crd: KubeObject): KindInfo | undefined {
  const spec = asObject(crd.spec);
  const names = asObject(spec?.names);
  const group = asText(spec?.group);
  const kind = asText(names?.kind);
  if (!spec || !group || !kind) return undefined;

  const served = objectsIn(spec.versions).filter((version) => version.served !== false);
  const version = served.find((candidate) => candidate.storage === true) ?? served[0];
  // apiextensions.k8s.io/v1beta1 kept the schema and the subresources beside the versions.
  const schema = asObject(asObject(version?.schema ?? spec.validation)?.openAPIV3Schema);
  const subresources = asObject(version?.subresources ?? spec.subresources);
  const properties = asObject(schema?.properties);
  return {
    group,
    kind,
    version: asText(version?.name ?? spec.version) ?? '',
    plural: asText(names?.plural) ?? guessPlural(kind),
    shortNames: stringsIn(names?.shortNames),
    namespaced: spec.scope !== 'Cluster',
    declaresStatus: isEmptyScaffold(asObject(properties?.status))
      ? undefined
      : subresources?.status !== undefined || properties?.status !== undefined,
    hasStatusSubresource: subresources?.status !== undefined,
    mayReportState: mayHoldState(asObject(properties?.status)),
    specSchema: asObject(properties?.spec),
    labels: crd.metadata.labels,
    printerColumns: readPrinterColumns(
      version?.additionalPrinterColumns ?? spec.additionalPrinterColumns,
    ),
  };
}

/** The plural that Kubernetes' own tools guess, for a capture with no CRDs. */
export function guessPlural(kind: string): string {
  const lower = kind.toLowerCase();
  if (lower === 'endpoints') return lower;
  if (/(s|x|ch|sh)$/.test(lower)) return `${lower}es`;
  return /[^aeiou]y$/.test(lower) ? `${lower.slice(0, -1)}ies` : `${lower}s`;
}

/** Generators give every kind a status. One that was never given a field promises nothing. */
function isEmptyScaffold(schema: JsonObject | undefined): boolean {
  if (!schema) return false;
  const fields = schema.properties ?? schema.additionalProperties;
  return schema.type === 'object' && !fields && !schema['x-kubernetes-preserve-unknown-fields'];
}

function mayHoldState(schema: JsonObject | undefined): boolean | undefined {
  if (!schema) return undefined;
  const fields = Object.keys(asObject(schema.properties) ?? {});
  if (fields.length === 0) return isEmptyScaffold(schema) ? false : undefined;
  return fields.some((field) => /condition|phase|stat(e|us)|stage|health|ready|error/i.test(field));
}

/** People write a kind in any case, as `kubectl` lets them. */
export function isSameKindName(written: string, kind: string): boolean {
  return written.toLowerCase() === kind.toLowerCase();
}
