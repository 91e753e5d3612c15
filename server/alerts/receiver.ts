import type { ReceiverConfig } from './alerts-config';
import { alertmanagerChannel } from './channels/alertmanager';
import { slackChannel } from './channels/slack';
import { webhookChannel } from './channels/webhook';
import { Endpoint } from './endpoint';
import type { Receiver } from './notifier';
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
