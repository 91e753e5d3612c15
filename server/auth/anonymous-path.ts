/** Under this, a signed token stands in for signing in. */
export const ANONYMOUS_ROOT = '/o/';

export const anonymousPath = (token: string): string => ANONYMOUS_ROOT + token;
