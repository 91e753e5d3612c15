import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { isOrdinary, redactText } from './redact-text';

const CANARY = 'c4nary-Value9';
const escaped = (text) => JSON.stringify({ msg: text });

const LEAKS = [
  `dial amqps://svc:${CANARY}@broker:5671/orders failed`,
  `redis://:${CANARY}@cache:6379`,
  `postgres://app:p@${CANARY}@db/app`,
  `postgres://app:a/${CANARY}@db/app`,
  `parse "postgres://app:${CANARY} too@db/app": net/url: invalid userinfo`,
  `app:${CANARY}@tcp(db:3306)/app`,
  `host=db password=${CANARY} sslmode=require`,
  `login failed, password: ${CANARY}`,
  `password = "two words ${CANARY}"`,
  `{"user":"a","password":"quote\\"${CANARY}"}`,
  `{'api_key': '${CANARY}'}`,
  `{User:app Password:${CANARY} Port:5432}`,
  `{"name":"DB_PASSWORD","value":"${CANARY}"}`,
  `run --password=${CANARY} --verbose`,
  `run --client-secret ${CANARY}`,
  `AWS_SECRET_ACCESS_KEY=${CANARY}`,
  `WEBHOOK_SECRET=${CANARY}`,
  `GET /v1/items?access_token=${CANARY}&page=2`,
  `Authorization: Bearer ${CANARY}`,
  `"Authorization":["Basic ${CANARY}"]`,
  `cannot read secret: password=${CANARY}`,
  `cannot parse secret: "host=db password=${CANARY}"`,
  `webhookSecret: ${CANARY}`,
  `sent eyJhbGciOiJSUzI1NiJ9.eyJzdWIiOiJhYmMifQ.${CANARY}`,
  `-----BEGIN RSA PRIVATE KEY-----\n${CANARY}\n-----END RSA PRIVATE KEY-----`,
  `cannot patch {"data":{"uri":"${CANARY}"},"kind":"Secret"}`,
  `cannot apply map[data:map[uri:${CANARY}] kind:Secret]`,
  `apiVersion: v1\nkind: Secret\ndata:\n  a: b\n  uri: ${CANARY}\ntype: Opaque`,
  `Server=db;User Id=sa;Password=${CANARY};Encrypt=true`,
  `Driver={ODBC};Uid=a;Pwd={${CANARY}}`,
  `jdbc:oracle:thin:scott/${CANARY}@db:1521/x`,
  `app:${CANARY}@db:5432/app`,
  `https://${CANARY}@git.example.com/shop.git`,
  `https://${CANARY}:x-oauth-basic@git.example.com/shop.git`,
  `Post "https://api.telegram.org/bot123456:${CANARY}/sendMessage": timeout`,
  `Post "https://chat.example.com/hooks/${CANARY}": EOF`,
  `POST /api?key=${CANARY} 403`,
  `Cookie: theme=dark; sid=${CANARY}`,
  `headers map[X-Api-Key:[${CANARY}] Host:[a]]`,
  `http.Header{"X-Vault-Token":[]string{"${CANARY}"}}`,
  `core.EnvVar{Name:"DB_PASSWORD", Value:"${CANARY}"}`,
  `map[env:[map[name:DB_PW value:${CANARY}]]]`,
  `{"value":"${CANARY}","name":"DB_PASSWORD"}`,
  `{"op":"replace","path":"/spec/password","value":"${CANARY}"}`,
  `{User:app Password:two ${CANARY} Port:5432}`,
  `map[secrets:map[db:${CANARY}]]`,
  `spec.auth.password: Invalid value: "${CANARY}": too short`,
  `class V1EnvVar {\n    name: OPENAI_KEY\n    value: ${CANARY}\n}`,
  `Settings(db_password=SecretStr('${CANARY}'))`,
  `OrderedDict([('password', '${CANARY}')])`,
  `<password>${CANARY}</password>`,
  `<property name="connection.password" value="${CANARY}"/>`,
  `cannot parse:\n  password: |\n    ${CANARY}\n  tag: v1`,
  `cannot parse:\n  password: two ${CANARY}\n  tag: v1`,
  `mysql -h db -u root -p${CANARY}`,
  `curl -u admin:${CANARY} http://shop`,
  `redis-cli -h cache -a ${CANARY} ping`,
  `kubectl create secret generic db --from-literal=uri=${CANARY}`,
  `ALTER ROLE app WITH PASSWORD '${CANARY}'`,
  `CREATE USER app IDENTIFIED BY '${CANARY}'`,
  `API Key:  ${CANARY}`,
  `Command ['mysql', '-u', 'app', '-p${CANARY}'] failed`,
  `ParameterKey=DBPassword,ParameterValue=${CANARY}`,
  `cannot use Summer2031${CANARY} as a password`,
  `login failed with password ${CANARY}`,
  `generated password for user app: Summer2031${CANARY}`,
  `rejected ghp_${CANARY}0123456789`,
  `unexpected qZ8xW2vB7nM4kL9pR3tY${CANARY}`,
];

const HARMLESS = [
  "couldn't find key DB_PASSWORD in Secret shop/postgres16",
  'missing resources: secrets: etcd-client,signing-key',
  'cannot pull example.com/external-secrets:latest',
  'User "system:serviceaccount:sealed-secrets:default" cannot list',
  'AccessToken robot123456 is not ready',
  '{"key":"shop/cart-7d9f8b6c5d-x7k2p"}',
  'cannot get credentials: EC2RoleRequestError in region us-east-1',
  'failed to pull registry.example.com/shop/cart:1.2.3-RC1@sha256:0a1b2c3d',
  'Applied revision: main@sha1:5eb2ce291c7d227dd684ec83f9ddc05776e2fe9a',
  'Post "https://webhook.karpenter.svc:443/validate-ec2nodeclass?timeout=10s": EOF',
  'arn:aws:sts::123456789012:assumed-role/Shop2031Role/a is not authorized',
  '--client-key=/etc/tls/client.key',
  'Secret "orders-uri" not found',
  'failed to get secret: secrets "orders-uri" not found',
  'cannot load secret: Secret "orders-uri" not found',
  'cannot refresh token: connection refused',
  'cannot refresh token: Unauthorized',
  'cannot load credentials: NoProviders: the chain is empty',
  'cannot load secret: shop/orders-uri',
  'cannot read password: key is missing',
  'missing key "password": add it to the Secret',
  'password authentication failed for user "app"',
  '{"secret":"shop/orders-uri","secretName":"orders-uri"}',
  '{"passwordSecretRef":{"name":"db","key":"password"}}',
  'automountServiceAccountToken=false bypass=cache',
  'pulling oci://registry:5000/app@sha256:0a1b2c',
  'cloning ssh://git@example.com:22/shop.git',
  'Bearer authentication is not enabled',
];

describe('redactText', () => {
  it.each(LEAKS)('masks %s', (text) => {
    for (const form of [text, escaped(text)]) {
      const redacted = redactText(form);
      expect(redacted).not.toContain(CANARY);
      expect(redactText(redacted)).toBe(redacted);
    }
  });

  it.each(HARMLESS)('leaves %s', (text) => {
    expect(redactText(text)).toBe(text);
    expect(redactText(escaped(text))).toBe(escaped(text));
  });

  it('never calls a text ordinary if a rule would mask part of it', () => {
    const texts = [
      'rabbitmqctl add user ana swordfish',
      'mc alias set store localhost ana swordfish',
      'vault login 12345678',
      'sent glpat-abcdefghijklm',
      'sent xoxb-1234-5678-abcdef',
      'sent hvs.abcdefghijklm',
      'sent sk-proj-abcdefghijklm',
      'requirepass swordfish',
      'mysql -pswordfish',
    ];
    expect(texts.filter(isOrdinary)).toEqual([]);
    expect(isOrdinary('The rollout of cart-7 is done, 3/3 ready')).toBe(true);
  });

  it('keeps what surrounds a credential', () => {
    expect(redactText('dial amqp://svc:pw@broker/a password=x, user=b')).toBe(
      'dial amqp://svc:[redacted]@broker/a password=[redacted], user=b',
    );
  });

  it('masks any password in JSON, however often it was escaped, and keeps the JSON valid', () => {
    const property = fc.property(fc.string(), fc.nat(2), (noise, depth) => {
      let text = JSON.stringify({ password: `${CANARY}${noise}`, user: 'app' });
      for (let level = 0; level < depth; level++) text = JSON.stringify(text);
      let parsed = JSON.parse(redactText(text));
      while (typeof parsed === 'string') parsed = JSON.parse(parsed);
      expect(parsed).toEqual({ password: '[redacted]', user: 'app' });
    });
    fc.assert(property, { seed: 1, numRuns: 500 });
  });

  it.each([
    'password=',
    'token: a ',
    'secret: ',
    'a://b:',
    'eyJ-',
    '\\',
    ':',
    'data:{',
    'Bearer ',
    'secret:{name:',
    'auth:\n ',
    'curl -',
  ])('gets through 256 KiB of %j', (piece) => {
    const text = `kind: Secret @ ${piece.repeat(2 ** 18 / piece.length)}`;
    expect(redactText(text)).toMatch(/^kind: Secret @/);
  });
});
