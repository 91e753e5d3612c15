import type { Activity } from '@/lib/model/history';
import type { WriteSeen } from '@/lib/model/observation';
import { AUDIT_LOG } from '@/lib/model/verdict';
import type { Evidence } from '@/lib/model/verdict';
import { lastTouchedAt, statusWrittenAt } from './facts';
import type { Facts } from './facts';

/** One request to write a resource, from an audit log. Its refusal's message is redacted. */
export type AuditedWrite = Omit<WriteSeen, 'type' | 'key'>;

const ORIGIN = 'the audit log';

export const isServiceAccount = (user: string): boolean =>
  user.startsWith('system:serviceaccount:');

function sentenceOf({ user, verb, isStatus, refusal }: AuditedWrite): string {
  const what = isStatus ? 'its status' : 'it';
  if (!refusal) return `${user} ${verb.replace(/e?$/, 'ed')} ${what}`;
  const why = refusal.message ? `: ${refusal.message}` : '';
  return `${user} tried to ${verb} ${what}, and was refused with ${refusal.code}${why}`;
}

export function activityOfWrite(write: AuditedWrite): Activity {
  const { at, user, verb, isStatus, refusal } = write;
  const fingerprint = ['audit', user, verb, isStatus, refusal?.code].join(' ');
  return {
    key: `${fingerprint} ${at}`,
    source: 'event',
    fingerprint,
    level: refusal ? 'warning' : 'info',
    reason: refusal ? 'WriteRefused' : 'Written',
    text: sentenceOf(write),
    origin: ORIGIN,
    firstAt: at,
    lastAt: at,
    count: 1,
    needs: AUDIT_LOG,
  };
}

export function evidenceOfWrite(write: AuditedWrite, count?: number): Evidence {
  const text = sentenceOf(write);
  return { source: 'history', at: write.at, text, origin: ORIGIN, count, needs: AUDIT_LOG };
}

/** The refusals that the object does not show to have been made good after the log's end. */
export function standingRefusals(writes: readonly AuditedWrite[], facts: Facts): AuditedWrite[] {
  const writtenAt = ({ isStatus }: AuditedWrite): number =>
    (isStatus ? statusWrittenAt(facts) : lastTouchedAt(facts)) ?? 0;
  return writes.filter((write) => write.refusal && write.at >= writtenAt(write));
}
