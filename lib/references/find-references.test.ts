import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { displayName } from '@/lib/model/kube';
import { findReferences } from './find-references';

const group = 'looms.mill.example';
const KINDS = [
  ...['Loom', 'Cluster', 'Issuer', 'YarnStore', 'ClothTemplate'].map((kind) => ({
    group,
    kind,
    namespaced: true,
  })),
  ...['ClusterIssuer', 'LoomClass'].map((kind) => ({ group, kind, namespaced: false })),
  { group: 'dyes.mill.example', kind: 'Vat', namespaced: true },
  { group: 'stranger.example', kind: 'Bucket', namespaced: true },
];
const kinds = {
  named: (name) => KINDS.filter(({ kind }) => kind.toLowerCase() === name.toLowerCase()),
  inGroup: (wanted) => KINDS.filter((kind) => kind.group === wanted),
};

function find(
  spec,
  {
    apiVersion = `${group}/v1`,
    kind = 'Loom',
    metadata = {},
    profile = {},
    specSchema = undefined,
  } = {},
) {
  const object = {
    apiVersion,
    kind,
    metadata: { name: 'north', namespace: 'ns', ...metadata },
    spec,
  };
  return findReferences(object, {
    profile,
    kinds,
    kind: specSchema && { namespaced: true, specSchema },
  });
}

function written(references) {
  return references
    .map(({ target, keys, role, optional, basis }) =>
      [
        displayName(target),
        ...keys.map((key) => `#${key}`),
        role === 'output' && 'output',
        optional && 'optional',
        basis === 'guessed' && basis,
      ]
        .filter(Boolean)
        .join(' '),
    )
    .join('; ');
}

const a = { name: 'a' };
const pod = { containers: [{ name: 'app', envFrom: [{ configMapRef: a }] }] };

describe('by convention', () => {
  test.each([
    [{ secretRef: a }, 'Secret ns/a'],
    [{ login: { secretName: 'a', passwordKey: 'k' } }, 'Secret ns/a #k'],
    [{ tls: { mode: 'Disabled', secretName: 'a' }, secretName: 'b' }, 'Secret ns/b'],
    [{ tlsSecretName: 'a' }, 'Secret ns/a'],
    [{ existingSecret: 'a' }, 'Secret ns/a'],
    [{ adminPasswordSecret: 'loom-admin' }, 'Secret ns/loom-admin'],
    [{ secretsName: 'a' }, 'Secret ns/a'],
    [{ apiKeyRef: { name: 'a', key: 'k' } }, 'Secret ns/a #k'],
    [{ tlsSecretName: 'north-tls', enableTLS: true }, 'Secret ns/north-tls'],
    [{ secretRef: { name: 'a', ignoreMissing: true } }, 'Secret ns/a optional'],
    [{ secretName: 'a', createSecret: true }, 'Secret ns/a output'],
    [{ login: { secretKeyRef: { name: 'a', key: 'k' } } }, 'Secret ns/a #k'],
    [{ configMapKeyRef: { name: 'a', key: 'k', optional: 'true' } }, 'ConfigMap ns/a #k optional'],
    [{ volumes: [{ secret: { secretName: 'a', items: [{ key: 'k' }] } }] }, 'Secret ns/a #k'],
    [{ password: { name: 'a', key: 'k' } }, 'Secret ns/a #k'],
    [{ imagePullSecrets: [a] }, 'Secret ns/a optional'],
    [{ serviceAccountName: 'a' }, 'ServiceAccount ns/a'],
    [{ persistentVolumeClaim: { claimName: 'a' } }, 'PersistentVolumeClaim ns/a'],
    [{ valuesFrom: [{ kind: 'ConfigMap', name: 'a', valuesKey: 'k' }] }, 'ConfigMap ns/a #k'],
    [{ targetRef: { apiVersion: 'apps/v1', kind: 'Deployment', name: 'a' } }, 'Deployment ns/a'],
    [{ sourceRef: { kind: 'Vat', name: 'a', namespace: 'far' } }, 'Vat far/a'],
    [{ issuerRef: { kind: 'ClusterIssuer', name: 'a' } }, 'ClusterIssuer a'],
    [{ issuerRef: a, secretName: 'b' }, 'Issuer ns/a; Secret ns/b output'],
    [{ vatRefs: [{ from: a }] }, 'Vat ns/a'],
    [{ cluster: a }, 'Cluster ns/a'],
    [{ dyes: [{ name: 'first', kind: 'Vat', ref: 'a' }] }, 'Vat ns/a'],
    [{ hook: { ref: { kind: 'Vat', name: 'a' } } }, 'Vat ns/a'],
    [{ clientConfig: { service: { name: 'a', namespace: 'far' } } }, 'Service far/a'],
    [{ serviceRef: { name: 'a', port: 80 } }, 'Service ns/a'],
    [{ backendRefs: [{ name: 'a', port: 80 }] }, 'Service ns/a'],
    [{ scaleTargetRef: a }, 'Deployment ns/a'],
    [{ classRef: a }, 'LoomClass a'],
    [{ loomClassName: 'a' }, 'LoomClass a'],
    [{ secretName: 'a', secretNamespace: 'far' }, 'Secret far/a'],
    [{ template: { spec: pod } }, 'ConfigMap ns/a'],
    [{ writeConnectionSecretToRef: a }, 'Secret ns/a output'],
    [{ secretTargetRef: [{ name: 'a', key: 'k' }] }, 'Secret ns/a #k'],
    [{ passwordSecretRef: { name: 'a', key: 'k', generate: true } }, 'Secret ns/a output'],
  ])('%j names %s', (spec, expected) => {
    expect(written(find(spec))).toBe(expected);
  });

  test.each([
    [{ clusterName: 'a' }, 'Cluster ns/a guessed'],
    [{ yarnStore: 'a' }, 'YarnStore ns/a guessed'],
    [{ class: 'a' }, 'LoomClass a guessed'],
    [{ spareVatName: 'a' }, 'Vat ns/a guessed'],
    [{ vat: { ref: 'a' } }, 'Vat ns/a guessed'],
    [{ vats: [{ ref: a }] }, 'Vat ns/a guessed'],
    [{ bucketRef: a }, 'Bucket ns/a guessed'],
    [{ caRef: a }, 'Secret ns/a guessed'],
    [{ credentialsName: 'a' }, 'Secret ns/a guessed'],
    [{ licence: { name: 'a', key: 'k' } }, 'Secret ns/a #k guessed'],
    [{ serviceName: 'a' }, 'Service ns/a guessed'],
    [{ service: { name: 'a', namespace: 'far' } }, 'Service far/a guessed'],
    [{ deploymentName: 'a' }, 'Deployment ns/a guessed'],
    [{ source: { persistentVolumeClaimName: 'a' } }, 'PersistentVolumeClaim ns/a optional guessed'],
    [{ storeRef: a }, 'YarnStore ns/a guessed'],
    [{ sourceRef: { kind: 'Spindle', name: 'a' } }, 'Spindle ns/a guessed'],
    [{ sourceRef: { kind: 'Bucket', name: 'a' } }, 'Bucket ns/a guessed'],
    [{ watch: [{ kind: 'Vat', name: 'a' }] }, 'Vat ns/a optional guessed'],
    [{ bootstrap: { secretRef: a } }, 'Secret ns/a optional guessed'],
    [{ peer: { namespace: 'far', tls: { secretRef: a } } }, 'Secret far/a guessed'],
    [{ issuerRef: { name: 'a', clusterScope: true } }, 'Issuer ns/a optional guessed'],
    [{ storageClassName: 'a' }, 'StorageClass a optional guessed'],
    [{ template: { spec: { vatRef: { kind: 'Vat', name: 'a' } } } }, 'Vat ns/a optional guessed'],
    [{ auditLogSecretName: 'north-audit-log' }, 'Secret ns/north-audit-log optional guessed'],
    [{ dependsOn: [a] }, 'Loom ns/a guessed'],
  ])('%j is only a guess at %s', (spec, expected) => {
    expect(written(find(spec))).toBe(expected);
  });

  test.each([
    { clientSecret: 'some-value' },
    { secret: 'hunter2' },
    { secretName: '{{ .name }}' },
    { secretName: '$(NAME)' },
    { secretName: '' },
    { ref: { name: 'main' } },
    { imageRef: 'registry.example/app:1' },
    { keyVault: { secrets: [a], secretName: 'a' } },
    { forProvider: { clusterName: 'a' } },
    { secrets: [{ name: 'a', value: 'v' }] },
    { bucketName: 'a' },
    { git: { ref: 'main' } },
    { secretName: 'null' },
    { spareVat: 'a' },
    { image: { from: { kind: 'DockerImage', name: 'a' } } },
    { podName: 'a' },
    { issuerRef: { name: 'a', group: 'stranger.example' } },
    { cluster: { name: 'a', size: 3 } },
    { loomRef: { name: 'north' } },
    { tls: { enabled: false, secretName: 'a' } },
    { tlsEnabled: false, tls: { secretName: 'a' } },
    { enableTLS: false, tlsSecretName: 'a' },
    { auditLog: { enabled: false }, auditLogSecretRef: a },
    { auth: { method: 'none', secretName: 'a' } },
    { passwordSecret: 'hunter2' },
    { template: { spec: { secretRef: a } } },
    { template: { metadata: { namespace: 'far' }, spec: pod } },
    { objects: [{ kind: 'Vat', metadata: a, spec: { secretRef: a } }] },
    { values: { existingSecret: 'a' } },
    { sources: [{ kind: 'Vat', name: '*' }] },
  ])('%j names nothing', (spec) => {
    expect(find(spec)).toEqual([]);
  });

  test('a plain service is named by a route, and defined by anything else', () => {
    const spec = { services: [{ name: 'a', port: 80 }] };
    expect(written(find(spec, { kind: 'YarnRoute' }))).toBe('Service ns/a');
    expect(find(spec)).toEqual([]);
  });

  test.each([
    ['HTTPRoute', { parentRefs: [a] }, 'Gateway ns/a'],
    ['Gateway', { listeners: [{ tls: { certificateRefs: [a] } }] }, 'Secret ns/a'],
  ])('the Gateway API lets a %s leave out the kind', (kind, spec, expected) => {
    expect(written(find(spec, { kind, apiVersion: 'gateway.networking.k8s.io/v1' }))).toBe(
      expected,
    );
  });

  test('the field has its list indexes', () => {
    expect(find({ users: [{}, { secretRef: a }] })[0].field).toBe('spec.users[1].secretRef.name');
  });

  test('a cluster-scoped resource must say where its Secret is', () => {
    const spec = { secretRef: a, caSecretRef: { name: 'b', namespace: 'far' } };
    expect(written(find(spec, { metadata: { namespace: undefined } }))).toBe(
      'Secret a guessed; Secret far/b',
    );
  });

  test('a template that is only named is a reference', () => {
    const spec = { template: { ref: 'a' } };
    expect(written(find(spec))).toBe('ClothTemplate ns/a guessed');
    expect(find(spec)[0].field).toBe('spec.template.ref');
  });

  test('a copy of an object has no references of its own', () => {
    const metadata = { labels: { 'mill.copiedFrom': 'far' } };
    expect(find({ secretRef: a }, { metadata })).toEqual([]);
  });

  test('a label settles that a name is an object', () => {
    const metadata = { labels: { [`${group}/cluster-name`]: 'a' } };
    expect(written(find({ clusterName: 'a' }, { metadata }))).toBe('Cluster ns/a');
  });

  test.each([
    ['MirroredSecret', { target: a }, 'Secret ns/a output guessed'],
    ['TokenRequest', { secretRef: a }, 'Secret ns/a output guessed'],
    ['LoomTemplate', { secretRef: a }, ''],
  ])('in a %s, %j names %j', (kind, spec, expected) => {
    expect(written(find(spec, { kind }))).toBe(expected);
  });
});

test.each([
  ['login', 'The name of a Secret with the login.', 'Secret ns/a'],
  ['login', 'The name of the secret in Key Vault.', ''],
  ['secretName', 'The Secret that will be created.', 'Secret ns/a output'],
  ['secretName', 'Skipped if it does not exist.', 'Secret ns/a optional'],
  ['secretName', 'A suffix is appended to it.', 'Secret ns/a optional guessed'],
  ['secretName', "It must be in the operator's namespace.", 'Secret ns/a optional guessed'],
  ['secretName', 'It is read in the mill-system namespace.', 'Secret ns/a optional guessed'],
  ['storeRef', 'The YarnStore to draw from.', 'YarnStore ns/a'],
  ['supplyRef', 'The YarnStore to draw from.', 'YarnStore ns/a guessed'],
  ['loginKey', 'The key in the Secret.', ''],
  ['clusterName', 'A Cluster in the same namespace.', 'Cluster ns/a'],
  ['clusterRef', 'Where the loom will be created.', 'Cluster ns/a'],
])('%s, described as "%s", names %j', (key, description, expected) => {
  const specSchema = { properties: { [key]: { description } } };
  expect(written(find({ [key]: 'a' }, { specSchema }))).toBe(expected);
});

describe('with a profile', () => {
  const secret = { group: '', kind: 'Secret', role: 'input' };
  const inList = { field: 'spec.peers[].id', namespaceField: 'spec.peers[].home' };
  const promised = {
    field: 'spec.out.secretName',
    role: 'output',
    default: '{name}-login',
    unless: 'spec.quiet',
  };

  test.each([
    [{ field: 'spec.secretRef.name', keys: ['k'] }, { secretRef: a }, 'Secret ns/a #k'],
    [inList, { peers: [{ id: 'a' }, { id: 'b', home: 'far' }] }, 'Secret ns/a; Secret far/b'],
    [{ field: 'spec.by', kind: 'SECRET' }, { by: 'a' }, 'Secret ns/a'],
    [{ field: 'spec.by', group, kind: 'clusterissuer' }, { by: 'a' }, 'ClusterIssuer a'],
    [promised, {}, 'Secret ns/north-login output'],
    [promised, { quiet: true, out: { secretName: 'a' } }, ''],
    [{ field: 'spec.by', group, kind: 'ClusterIssuer' }, { by: 'a' }, 'ClusterIssuer a'],
  ])('%j in %j names %j', (declared, spec, expected) => {
    const profile = { references: { fields: [{ ...secret, ...declared }] } };
    expect(written(find(spec, { profile }))).toBe(expected);
  });

  test('nothing under an ignored field is a reference', () => {
    const spec = { peer: [{ secretRef: a }], peers: { secretName: 'b' } };
    expect(written(find(spec, { profile: { references: { ignore: ['spec.peer'] } } }))).toBe(
      'Secret ns/b',
    );
  });
});

test('in any JSON, a declared reference has a name and a place, and no field is named twice', () => {
  const key = fc.constantFrom(
    ...'name kind namespace key ref secretRef secretName vatRefs from template spec items cluster properties description __proto__'.split(
      ' ',
    ),
  );
  const leaf = fc.oneof(fc.constantFrom('a', 'Secret', 'Vat'), fc.jsonValue({ maxDepth: 1 }));
  const { value } = fc.letrec((tie) => ({
    value: fc.oneof(
      { maxDepth: 4 },
      leaf,
      fc.array(tie('value'), { maxLength: 3 }),
      fc.dictionary(key, tie('value')),
    ),
  }));
  fc.assert(
    fc.property(fc.dictionary(key, value), fc.dictionary(key, value), (spec, specSchema) => {
      const references = find(spec, { specSchema });
      for (const { target } of references.filter(({ basis }) => basis === 'declared')) {
        expect(`${target.namespace}/${target.name}`).toMatch(/^[a-z\d.-]+\/[a-z\d.-]+$/);
      }
      expect(new Set(references.map(({ field }) => field)).size).toBe(references.length);
    }),
    { seed: 47, numRuns: 800 },
  );
});
