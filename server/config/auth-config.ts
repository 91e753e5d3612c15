import * as z from 'zod';
import { parseDuration } from '@/lib/model/time';
import { hostOf, isAddressRange, isLoopback } from '@/server/common/network';

const word = z.string().min(1);
const words = z.array(word);
const headerName = word.regex(/^[\w-]+$/, 'expected the name of a header');
const duration = word
  .refine(parseDuration, 'expected a duration such as 30s, 8h or 7d')
  .transform((text) => parseDuration(text) ?? 0);

function isSafeIssuer(text: string): boolean {
  if (!URL.canParse(text)) return false;
  const url = new URL(text);
  return url.protocol === 'https:' || (url.protocol === 'http:' && isLoopback(hostOf(url)));
}

const oidcSchema = z
  .strictObject({
    issuerUrl: word.refine(isSafeIssuer, 'expected an https URL'),
    clientId: word,
    clientSecretFile: word.optional(),
    clientSecretEnv: word.optional(),
    scopes: words.default(['email', 'profile']),
    usernameClaim: word.default('sub'),
    usernamePrefix: z.string().optional(),
    groupsClaim: word.optional(),
    groupsPrefix: z.string().default(''),
    sessionLifetime: duration.prefault('8h'),
  })
  .refine(
    (oidc) => !(oidc.clientSecretFile && oidc.clientSecretEnv),
    'give clientSecretFile or clientSecretEnv, not both',
  );

const proxySchema = z.strictObject({
  trustedAddresses: z
    .array(word.refine(isAddressRange, 'expected an address, or a range such as 10.0.0.0/24'))
    .min(1),
  userHeader: headerName,
  usernamePrefix: z.string().default(''),
  groupsHeader: headerName.optional(),
  groupsPrefix: z.string().default(''),
  signOutUrl: word.regex(/^(https?:\/)?\//, 'expected a URL or a path').optional(),
});

export const authSchema = z
  .strictObject({
    oidc: oidcSchema.optional(),
    proxy: proxySchema.optional(),
    kubernetesTokens: z.strictObject({ audiences: words.default([]) }).optional(),
    admins: z.strictObject({ users: words.default([]), groups: words.default([]) }).prefault({}),
    recheckAfter: duration.prefault('30s'),
    anonymousLinks: z
      .strictObject({
        previews: z.boolean().default(false),
        outsiders: z.boolean().default(false),
        maxLifetime: duration.prefault('7d'),
      })
      .prefault({}),
  })
  .refine(
    (auth) => auth.oidc ?? auth.proxy ?? auth.kubernetesTokens,
    'expected at least one of oidc, proxy and kubernetesTokens',
  );

export type AuthConfig = z.infer<typeof authSchema>;
export type OidcConfig = z.infer<typeof oidcSchema>;
export type ProxyConfig = z.infer<typeof proxySchema>;
