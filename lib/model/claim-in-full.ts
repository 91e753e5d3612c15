import type { Claim } from './verdict';

/** `Ready=False (Denied: no such role)`. */
export function claimInFull({ text, reason, message }: Omit<Claim, 'since'>): string {
  const detail = [reason, message].filter(Boolean).join(': ');
  return detail ? `${text} (${detail})` : text;
}
