import type { AnonymousLink } from '@/lib/api/anonymous-links';
import type { Time } from '@/lib/model/time';

export interface AnonymousLinkRow {
  id: string;
  snapshot_id: string;
  type: AnonymousLink['type'];
  created_by: string;
  expires_at: Time;
  /** What its maker could see at the time, as JSON. */
  scope: string;
}

export interface SignInTables {
  sessions: { digest: string; subject: string; expires_at: Time };
  reviewers: { source: string; public_key: string };
  reviews: { id: string; source: string; asked_at: Time; question: string; answer: string | null };
  signing_keys: { purpose: string; secret: string };
  anonymous_links: AnonymousLinkRow;
}
