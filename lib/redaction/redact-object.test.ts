import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { redactAnswer, redactObject } from './redact-object';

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
    { adminPass: 'c4nary', datadog: { appKey: 'c4nary' }, githubSecret: 'c4nary-hook' },
    { oidc: { clientId: 'a', secret: 'c4nary-a' } },
    { secrets: { db: CANARY }, secret: { data: { URI: 'c4nary' } } },
    { credentials: { username: 'a', key: CANARY } },
    { extraEnv: [{ name: 'STRIPE', value: CANARY }], env: { MAILGUN: CANARY } },
    { parameters: [{ name: 'env[0].value', value: 'c4nary' }] },
    { vars: [{ key: 'a', value: 'c4nary', sensitive: true }] },
    { headers: { 'X-Unheard-Of': CANARY }, substitute: { MAILGUN: CANARY } },
    { files: [{ path: '/etc/token', content: CANARY }], 'basic.auth.user.info': `a:${CANARY}` },
    { command: ['redis-cli', '-a', 'c4nary-a', 'ping'], args: ['mysql', '-uroot', '-pc4nary'] },
    { command: ['rabbitmqctl', 'add_user', 'app', 'c4nary'] },
    { unheardOf: 'c4naryValue9', args: ['-p', CANARY] },
    { values: `env:\n  - name: DB_PASSWORD\n    value: ${CANARY}\npassword: >-\n  ${CANARY}\n` },
    { values: `shared: &a ${CANARY}\npassword: *a\n` },
    { values: `# it was ${CANARY}\nsize: 1\n` },
    { values: `password: a\npassword: ${CANARY}\n` },
    { values: `{{- if .a }}\npassword: {{ .b | default "${CANARY}" }}\n{{- end }}` },
    { values: `config: |\n  inner: '{"token":"${CANARY}"}'\n` },
    { patch: `- op: add\n  path: /spec/containers/0/env/0/value\n  value: ${CANARY}\n` },
    { module: `variable "db_password" {\n  default = "c4nary"\n}\nkey = <<E\n${CANARY}\nE\n` },
    { ini: `[users]\nana = ${CANARY}\n`, netrc: 'machine a login b password c4nary' },
    { pgpass: 'db:5432:*:app:c4nary', conf: 'maxmemory 1gb\nrequirepass c4nary\n' },
    { script: 'set -e\nkinit svc <<< swordfish\n', users: 'ana swordfish\nbob swordfish\n' },
    { command: ['sh', '-c', 'openssl enc -k swordfish'], args: ['-P', 'swordfish'] },
    { module: 'provider "a" {\n  app = "swordfish"\n}\n', sql: "CALL link('repl', 'swordfish')" },
    { hashKey: 'swordfish', env: { MAILGUN: 'swordfish' }, unheardOf: 'SWORDFISHes' },
    { url: 'https://swordfish@example.com/1', ping: 'https://example.com/hooks/swordfish' },
    { query: "SELECT * FROM s3('https://a/b', 'c4naryValue9')" },
    { httpHeaders: [{ name: 'X-Shared', value: CANARY }], notify: 'pover://ana@c4naryValue9' },
    { template: { type: 'Opaque', data: { url: 'swordfish' } } },
    { script: `#!/bin/sh\necho "root:${CANARY}" | chpasswd\n` },
  ])('masks %j', (spec) => {
    const redacted = redactObject(widget(spec));
    expect(JSON.stringify(redacted)).not.toMatch(/c4nary|swordfish/i);
    expect(redactObject(redacted)).toEqual(redacted);
  });

  it.each([
    { secretName: 'db', existingSecret: 'db', tlsSecret: 'web-tls', credentials: 'cloud-login' },
    { passwordSecretRef: { name: 'db', key: 'password' } },
    { passwordSecret: { secretName: 'db', password: 'the-key' } },
    { data: [{ secretKey: 'user', remoteRef: { key: 'db/user' } }] },
    { automountToken: false, generatePassword: 'true' },
    { message: 'Secret "db" not found', args: ['--use-token', '--verbose'] },
    { image: 'registry.example.com/cart:RC1Build42', tag: 'Build42Final', replicas: 3 },
    { image: 'external-secrets:latest', roleRef: { name: 'sealed-secrets:viewer' } },
    { name: 'glpat-rotator-controller', images: ['example.com/api-token:V1-rc'] },
    { module: 'engine = "postgres"\nbucket = "invoices"\nlog_level = "chatty"\n' },
    { script: 'kubectl rollout restart deploy/cart --namespace payments', title: "Ana's basket" },
    { env: { STAGE: 'production' }, auth: { database: 'invoices' }, mode: 'OnceWithFSType' },
    { auth: { secretName: 'db', passwordKey: 'adminpassword', cluster: 'mycluster' } },
    { schedule: '*/5 * * * *', expr: 'sum(rate(errors_total{job="a"}[5m])) > 1' },
    { routingKey: 'orders.*', tolerations: [{ key: 'example.com/gpu1234', operator: 'Exists' }] },
    { existingSecret: 'postgres16', existingSecretPasswordKey: 'admin-password' },
    { extraEnv: [{ name: 'LOG_LEVEL', value: 'debug' }], password: '${DB_PASSWORD}' },
    { values: '# pinned\nimage:\n    tag: 1.20\n', script: 'set -e\nsleep 30\n' },
  ])('returns %j itself', (spec) => {
    const object = widget(spec);
    expect(redactObject(object)).toBe(object);
  });

  it('keeps the rest of a document, as it was written', () => {
    const { spec } = redactObject(
      widget({
        values: `image:\n  tag: 1.20\npassword: ${CANARY}\n`,
        script: `helm upgrade a --set password=${CANARY} --set image.tag=1.20`,
        json: `{"token":"${CANARY}","replicas":3}`,
        module: `size     = "small"\npassword = "${CANARY}"\n`,
      }),
    );
    expect(spec).toEqual({
      values: "image:\n  tag: 1.20\npassword: '[redacted]'\n",
      script: 'helm upgrade a --set password=[redacted] --set image.tag=1.20',
      json: '{"token":"[redacted]","replicas":3}',
      module: 'size     = "small"\npassword = "[redacted]"\n',
    });
  });

  it('withholds what it cannot show to be safe, with a checksum that follows it', () => {
    const script = (word) =>
      redactObject(widget({ script: `set -e\nconnect ${word}` })).spec.script;
    expect(script('abcdef12')).toMatch(/^set -e\n\[withheld-\d{5}\]$/);
    expect(script('abcdef12')).not.toBe(script('abcdef13'));
  });

  it('withholds base64, whatever its field is called', () => {
    const { spec } = redactObject(
      widget({ blob: btoa('pw=hunter2'), data: btoa('a: b\n'.repeat(9)) }),
    );
    for (const value of Object.values(spec)) expect(value).toMatch(/^\[(redacted|withheld-\d+)\]$/);
  });

  it('withholds nothing of a status', () => {
    const status = {
      conditions: [{ type: 'Ready', reason: 'Route53Error', message: 'a1b2c3d4 failed:\n  retry' }],
      inventory: { entries: [{ id: 'shop_db-token__Secret', v: 'v1' }] },
      lastError: 'cannot reach node0001 (Http2Stream)',
      secret: 'billing',
    };
    expect(redactObject({ ...widget({}), status }).status).toBe(status);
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

it('redacts the objects and the text in an answer, and leaves its ids and notes', () => {
  const own = { id: 'qZ8xW2vB7nM4kL9pR3tY', note: 'the password is wrong1234' };
  const stored = widget({ values: `password: [redacted]\nappKey: ${CANARY}\n` });
  const answer = { ...own, object: stored, activity: [{ text: `X-Api-Key:[${CANARY}]` }] };
  expect(redactAnswer(answer)).toEqual({
    ...own,
    object: widget({ values: "password: '[redacted]'\nappKey: '[redacted]'\n" }),
    activity: [{ text: 'X-Api-Key:[[redacted]]' }],
  });
});
