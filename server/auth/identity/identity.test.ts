import { describe, expect, it } from 'vitest';
import { authSchema } from '@/server/config/auth-config';
import { subjectOfClaims } from './claims';
import { PEER_HEADER, TrustedProxy } from './trusted-proxy';

const ISSUER = 'https://login.example';

describe('claims', () => {
  const read = (claims, settings) => {
    const { oidc } = authSchema.parse({ oidc: { issuerUrl: ISSUER, clientId: 'c', ...settings } });
    return subjectOfClaims({ sub: '7', email: 'ana@example.com', ...claims }, oidc);
  };

  it.each([
    [{}, `${ISSUER}#7`],
    [{ usernamePrefix: '-' }, '7'],
    [{ usernameClaim: 'email' }, 'ana@example.com'],
    [{ usernameClaim: 'email', usernamePrefix: 'oidc:' }, 'oidc:ana@example.com'],
  ])('names the user as kube-apiserver does with %j', (settings, user) => {
    expect(read({}, settings).user).toBe(user);
  });

  it("takes one group or many, and drops Kubernetes' own", () => {
    const one = read({ teams: 'a' }, { groupsClaim: 'teams', groupsPrefix: 'oidc:' });
    expect(one.groups).toEqual(['oidc:a', 'system:authenticated']);
    const many = read({ teams: ['b', 'system:masters', 'a'] }, { groupsClaim: 'teams' });
    expect(many.groups).toEqual(['a', 'b', 'system:authenticated']);
  });

  it.each([
    [{ email_verified: false }, { usernameClaim: 'email' }, 'not verified'],
    [{}, { usernameClaim: 'nickname' }, 'no nickname claim'],
    [{ sub: 'system:admin' }, { usernamePrefix: '-' }, 'belong to Kubernetes'],
    [{ teams: [1] }, { groupsClaim: 'teams' }, 'not a list of names'],
  ])('refuses %j', (claims, settings, why) => {
    expect(() => read(claims, settings)).toThrow(why);
  });
});

describe('a proxy', () => {
  const settings = { trustedAddresses: ['10.1.0.0/24', '::1'], userHeader: 'X-User' };
  const proxy = new TrustedProxy(authSchema.parse({ proxy: settings }).proxy);
  const from = (peer, headers) =>
    proxy.subjectOf(new Headers({ [PEER_HEADER]: peer, 'x-user': 'ana', ...headers }));

  it.each(['10.1.0.9', '::ffff:10.1.0.9', '::1'])('is believed at %s', (peer) => {
    expect(from(peer).user).toBe('ana');
  });

  it.each(['10.1.1.9', '127.0.0.1', ''])('is not believed at "%s"', (peer) => {
    expect(from(peer, { 'x-forwarded-for': '10.1.0.9' })).toBeUndefined();
  });

  it('reads a name as UTF-8', () => {
    expect(from('::1', { 'x-user': Buffer.from('zoë').toString('latin1') }).user).toBe('zoë');
  });
});

it.each([
  [{}, 'at least one of'],
  [{ oidc: { issuerUrl: 'http://login.example', clientId: 'c' } }, 'https'],
  [{ proxy: { trustedAddresses: ['10.0.0.0/33'], userHeader: 'X-User' } }, 'a range'],
  [{ kubernetesTokens: {}, recheckAfter: '0' }, 'a duration'],
])('refuses the settings %j', (auth, why) => {
  expect(authSchema.safeParse(auth).error.message).toContain(why);
});
