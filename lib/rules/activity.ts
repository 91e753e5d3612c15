import { statusWrittenAt } from '@/lib/evidence/facts';
import { lastTime, timesOf } from '@/lib/evidence/message-series';
import type { MessageSeries } from '@/lib/evidence/message-series';
import { workloadNameOf } from '@/lib/controllers/pod';
import { SECOND } from '@/lib/model/time';
import type { Time } from '@/lib/model/time';
import type { RuleContext } from './context';

/** Lines this close together belong to one pass of a controller. */
export const ONE_PASS = 5 * SECOND;

export interface ActivePeriod {
  activeFrom: Time;
  activeTo: Time;
}

export const isWork = ({ meaning, sender }: MessageSeries): boolean =>
  (meaning === 'work' || meaning === 'success') && !sender?.isOwned;

export const isReconciling = (series: MessageSeries): boolean =>
  isWork(series) || (series.meaning === 'error' && !series.sender?.isOwned);

export const saysSuspended = ({ meaning }: MessageSeries): boolean => meaning === 'suspended';

export function successesOf({ messages }: RuleContext): MessageSeries[] {
  return messages.filter(({ meaning, sender }) => meaning === 'success' && !sender?.isOwned);
}

/** Whether the controller's pod that sent a message is known to exist no more. */
export function senderHasGone({ controller }: RuleContext, { sender }: MessageSeries): boolean {
  if (!sender || sender.isOwned) return false;
  return controller?.pods[workloadNameOf(sender.pod)]?.includes(sender.pod) === false;
}

/** Its controller's last word, said at `from` or later, is that it is leaving the resource alone. */
export function isLeftAlone({ messages }: RuleContext, from: Time): boolean {
  const saidAt = timesOf(messages.filter(saysSuspended)).at(-1);
  if (saidAt === undefined || saidAt < from - ONE_PASS) return false;
  return !messages.some((series) => isReconciling(series) && lastTime(series) > saidAt + ONE_PASS);
}

/** The stretch in which its controller has been at work on it, since any suspension. */
export function activePeriod({ facts, past, messages }: RuleContext): ActivePeriod | undefined {
  if (facts.suspension || facts.deletion || facts.status.disabled) return undefined;
  const written = statusWrittenAt(facts);
  const signs = [...timesOf(messages.filter(isReconciling)), ...(written ? [written] : [])];
  const lastSuspended = timesOf(messages.filter(saysSuspended)).at(-1);
  const from = Math.max(past.resumption?.at ?? 0, lastSuspended ?? 0);
  const times = signs.filter((time) => time >= from);
  if (times.length === 0) return undefined;
  return { activeFrom: Math.min(...times), activeTo: Math.max(...times) };
}
