import { HttpProblem } from '@/server/web/problem';

export const FORGERY_HEADER = 'X-Crosscheck';

/** Another site cannot send a header of its own without a preflight, which we never grant. */
export function refuseForgery(headers: Headers, publicUrl: string | null): void {
  if (headers.get(FORGERY_HEADER) !== '1') {
    const detail = `A request that changes something must send the header ${FORGERY_HEADER}: 1.`;
    throw new HttpProblem(403, detail);
  }
  const origin = headers.get('origin');
  const host = headers.get('host');
  const ours = [`http://${host}`, `https://${host}`, publicUrl && new URL(publicUrl).origin];
  if (origin !== null && !ours.includes(origin)) {
    const detail = `A page of ${origin} may change nothing here. Behind a proxy, set --public-url.`;
    throw new HttpProblem(403, detail);
  }
}
