/** A request that the API server's authorizer turned down. */
export interface Refusal {
  user: string;
  verb: string;
  /** The plural, as in an RBAC rule. */
  resource: string;
  subresource?: string;
  /** Empty for the core group. */
  group: string;
}

/** Each layer that quotes the error adds backslashes before its quotes. */
const FORBIDDEN =
  /is forbidden: User \\*"([^"\\]+)\\*" cannot (\w+) resource \\*"([\w.-]+)(?:\/([\w-]+))?\\*" in API group \\*"([\w.-]*)/;

/** Reads the API server's own sentence, wherever a controller quotes it. */
export function refusalIn(text: string): Refusal | undefined {
  const [, user, verb, resource, subresource, group = ''] = FORBIDDEN.exec(text) ?? [];
  return user && verb && resource ? { user, verb, resource, subresource, group } : undefined;
}
