import { asObject } from '@/lib/model/json';
import type { Subject } from '@/server/sources/reviewer';
import { UserError } from '@/server/common/user-error';
import type { OidcConfig } from '@/server/config/auth-config';
import { outsideSubject } from './identity';

type Claims = Record<string, unknown>;

function usernamePrefixOf({ usernamePrefix, usernameClaim, issuerUrl }: OidcConfig): string {
  if (usernamePrefix === '-') return '';
  return usernamePrefix ?? (usernameClaim === 'email' ? '' : `${issuerUrl}#`);
}

function groupsOf(claims: Claims, { groupsClaim, groupsPrefix }: OidcConfig): string[] {
  const groups: unknown[] = groupsClaim ? [claims[groupsClaim] ?? []].flat() : [];
  return groups.map((group) => {
    if (typeof group === 'string') return groupsPrefix + group;
    throw new UserError(`the ID token's ${groupsClaim} claim is not a list of names`);
  });
}

/** Entra ID sends only a pointer to its own API once somebody is in more than 200 groups. */
export function lacksGroups(claims: Claims, { groupsClaim }: OidcConfig): boolean {
  if (!groupsClaim || claims[groupsClaim] !== undefined) return false;
  return asObject(claims._claim_names)?.[groupsClaim] !== undefined;
}

/** As kube-apiserver's --oidc-* flags read an ID token, so that the same bindings apply. */
export function subjectOfClaims(claims: Claims, config: OidcConfig): Subject {
  const name = claims[config.usernameClaim];
  if (typeof name !== 'string' || name === '') {
    throw new UserError(`the ID token has no ${config.usernameClaim} claim`);
  }
  const isUnverified = claims.email_verified !== undefined && claims.email_verified !== true;
  if (config.usernameClaim === 'email' && isUnverified) {
    throw new UserError(`the provider has not verified the address ${name}`);
  }
  const subject = outsideSubject(usernamePrefixOf(config) + name, groupsOf(claims, config));
  if (!subject) throw new UserError('names that begin with system: belong to Kubernetes');
  return subject;
}
