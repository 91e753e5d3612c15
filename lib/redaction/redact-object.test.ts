import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { redactObject } from './redact-object';

const CANARY = 'c4nary-Value9';
const widget = (spec, metadata = {}) => ({
  apiVersion: 'example.com/v1',
  kind: 'Widget',
  metadata: { name: 'a', ...metadata },
  spec,
});

describe('redactObject', () => {
  it('keeps only the outline of a Secret', () => {
    const metadata = { name: 'a', namespace: 'shop', uid: '1' };
    const secret = {
      apiVersion: 'v1',
      kind: 'Secret',
      type: 'Opaque',
      metadata: { ...metadata, annotations: { note: CANARY } },
      data: { uri: CANARY },
      stringData: { user: CANARY },
    };
    expect(redactObject(secret)).toEqual({
      apiVersion: 'v1',
      kind: 'Secret',
      type: 'Opaque',
      metadata,
      data: { uri: '', user: '' },
    });
  });

  it('does not claim to know the keys of a ConfigMap that came without them', () => {
    const configMap = { apiVersion: 'v1', kind: 'ConfigMap', metadata: { name: 'a' }, data: 'x' };
    expect(redactObject(configMap)).not.toHaveProperty('data');
  });

  it.each([
    { password: CANARY },
    { auth: { clientSecret: 'c4nary', apiKey: CANARY } },
    { webhookSecret: CANARY },
    { password: { value: CANARY } },
    { uris: [`amqp://a:${CANARY}@b`] },
    { args: ['--token', CANARY, `--password=${CANARY}`] },
    { settings: [{ name: 'DB_PASSWORD', value: CANARY }] },
    { manifest: { kind: 'Secret', data: { uri: CANARY } } },
    { values: `db:\n  password: ${CANARY}\n` },
  ])('masks %j', (spec) => {
    expect(JSON.stringify(redactObject(widget(spec)))).not.toContain('c4nary');
  });

  it.each([
    { secretName: 'db', existingSecret: 'db', tlsSecret: 'web-tls', credentials: 'cloud' },
    { passwordSecretRef: { name: 'db', key: 'password' } },
    { passwordSecret: { secretName: 'db', password: 'the-key' } },
    { data: [{ secretKey: 'user', remoteRef: { key: 'db/user' } }] },
    { automountToken: false, generatePassword: 'true' },
    { message: 'Secret "db" not found', args: ['--use-token', '--verbose'] },
  ])('returns %j itself', (spec) => {
    const object = widget(spec);
    expect(redactObject(object)).toBe(object);
  });

  it('drops literal environment values and keeps references', () => {
    const reference = { name: 'B', valueFrom: { secretKeyRef: { name: 'db', key: 'b' } } };
    const template = (env) => widget({ template: { spec: { containers: [{ env }] } } });
    expect(redactObject(template([{ name: 'A', value: CANARY }, reference]))).toStrictEqual(
      template([{ name: 'A' }, reference]),
    );
  });

  it('drops copies of the object, and shares what it did not change', () => {
    const annotations = {
      'kubectl.kubernetes.io/last-applied-configuration': '{}',
      'kapp.k14s.io/original': '{}',
      'example.com/before': '{"spec":{"size":1}}',
      'example.com/original-replicas': '3',
    };
    const object = widget({ size: 2 }, { annotations, managedFields: [{ 'f:password': 'x' }] });
    const { metadata, spec } = redactObject(object);
    expect(metadata.annotations).toEqual({ 'example.com/original-replicas': '3' });
    expect(metadata.managedFields).toBe(object.metadata.managedFields);
    expect(spec).toBe(object.spec);
  });

  it('is idempotent and leaves its input alone', () => {
    const key = fc.constantFrom('password', 'value', 'name', 'env', 'containers', 'annotations');
    const { tree } = fc.letrec((tie) => ({
      tree: fc.oneof(
        { maxDepth: 4 },
        fc.oneof(key, fc.string(), fc.integer(), fc.constant('token=abc1')),
        fc.array(tie('tree'), { maxLength: 3 }),
        fc.dictionary(key, tie('tree')),
      ),
    }));
    const property = fc.property(tree, (spec) => {
      const before = JSON.stringify(spec);
      const redacted = redactObject(widget(spec));
      expect(redactObject(redacted)).toBe(redacted);
      expect(JSON.stringify(spec)).toBe(before);
    });
    fc.assert(property, { seed: 1, numRuns: 300 });
  });
});
