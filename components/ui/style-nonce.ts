import { setNonce } from 'get-nonce';

/** Radix locks scrolling with a style element, which the page's policy refuses without its nonce. */
export function adoptStyleNonce(): void {
  if (typeof document === 'undefined') return;
  const nonce = document.querySelector<HTMLScriptElement>('script[nonce]')?.nonce;
  if (nonce) setNonce(nonce);
}
