// Alerts have no queue. Every few seconds, the `Planner` of each receiver compares the open problems
// with that receiver's `Ledger` of what it was told. The `Notifier` sends the difference through the
// receiver's channel, and records it only once it was delivered. What fails is planned again, and
// the ledger notes it as owed, in case its problem is over before the receiver is back.
import { setMaxListeners } from 'node:events';
import type { Logger } from 'pino';
import { SECOND } from '@/lib/model/time';
import { pause } from '@/server/common/pause';
import { messageOf } from '@/server/common/user-error';
import type { ServeFlags } from '@/server/config/flags';
import type { AlertStore } from '@/server/store/alerts/alert-store';
import type { ReceiverConfig } from '@/server/config/alerts-config';
import { alertmanagerChannel } from './channels/alertmanager';
import { slackChannel } from './channels/slack';
import { webhookChannel } from './channels/webhook';
import { Endpoint } from './endpoint';
import { Notifier } from './notifier';
import type { DeliveryHealth, Receiver } from './notifier';
import { routeOf } from './route';

const CHANNELS = {
  slack: slackChannel,
  alertmanager: alertmanagerChannel,
  webhook: webhookChannel,
};

/** Throws if its URL cannot be read. */
export function createReceiver(
  receiver: ReceiverConfig,
  flags: { publicUrl?: string; config?: string },
): Receiver {
  const { name, type } = receiver;
  const channel = CHANNELS[type](flags.publicUrl, name);
  const endpoint = new Endpoint(receiver, channel.path, flags.config);
  return { name, route: routeOf(receiver), channel, endpoint };
}

const LOOK_EVERY = 5 * SECOND;

/** A delivery under way is finished and recorded, or the next start would repeat it. */
async function keepNotifying(notifier: Notifier, log: Logger, signal: AbortSignal): Promise<void> {
  let lastFault: string | undefined;
  while (!signal.aborted) {
    const fault = await notifier.tick().then(() => undefined, messageOf);
    if (fault && fault !== lastFault) {
      log.error(`alerts for ${notifier.health.receiver} cannot use the database: ${fault}`);
    }
    lastFault = fault;
    await pause(LOOK_EVERY, signal);
  }
  await notifier.release();
}

interface Service {
  log: Logger;
  onStop(cleanup: () => unknown): void;
}

/** Notifies each receiver until the service stops. A slow one holds up no other. */
export function startAlerts(
  service: Service,
  store: AlertStore,
  receivers: ReceiverConfig[],
  flags: ServeFlags,
): DeliveryHealth[] {
  const { log } = service;
  const notifiers = receivers.map((each) => new Notifier(store, createReceiver(each, flags), log));
  if (notifiers.length > 0 && !flags.publicUrl)
    log.warn('alerts have no links without --public-url');

  const stopping = new AbortController();
  setMaxListeners(0, stopping.signal);
  const running = notifiers.map((notifier) => keepNotifying(notifier, log, stopping.signal));
  service.onStop(() => {
    stopping.abort();
    return Promise.all(running);
  });
  return notifiers.map(({ health }) => health);
}
