/** The longest that fits in a cookie. */
const LONGEST = 2000;

/** Where to go after signing in: `next` if it is one of our pages, and otherwise the first. */
export function returnUrl(next: string | null, publicUrl: string): string {
  if (!next || !URL.canParse(next, publicUrl)) return publicUrl;
  const { href } = new URL(next, publicUrl);
  const rest = href.slice(publicUrl.length);
  const isOurs = href.startsWith(publicUrl) && /^(\/|\?|$)/.test(rest);
  return isOurs && !rest.startsWith('/auth/') && href.length <= LONGEST ? href : publicUrl;
}
