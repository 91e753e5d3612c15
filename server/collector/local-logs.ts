import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { LogOrigin, LogState } from '@/lib/model/observation';
import type { Time } from '@/lib/model/time';
import type { LocalLog } from '@/server/config/flags';
import type { LiveSource, Observer } from '@/server/sources/source';
import { messageOf } from '@/server/common/user-error';
import { FileFollower } from './file-follower';

/** Polled, because file events are lost on network and container mounts. */
const POLL_INTERVAL = 250;

async function follow(
  { group, file }: LocalLog,
  observe: Observer,
  now: () => Time,
  signal: AbortSignal,
): Promise<void> {
  const origin: LogOrigin = { id: file, pod: path.parse(file).name, group };
  const follower = new FileFollower(file);
  let lastReport = '';
  const report = (state: LogState, why?: string): void => {
    const { dropped } = follower;
    const thisReport = `${state} ${why} ${dropped}`;
    if (thisReport === lastReport) return;
    lastReport = thisReport;
    observe([{ type: 'log-coverage', origin, state, why, dropped, at: now() }]);
  };

  report('pending');
  while (!signal.aborted) {
    try {
      const lines = await follower.read();
      if (lines) {
        observe([{ type: 'log', origin, lines: lines.map((text) => ({ text })) }]);
        continue;
      }
      report('following', follower.whyDropped);
    } catch (error) {
      report('failing', messageOf(error));
    }
    await sleep(POLL_INTERVAL);
  }
  await follower.close();
}

/** The same source, with the lines of local files among its observations. */
export function withLocalLogs(source: LiveSource, logs: LocalLog[]): LiveSource {
  const stopping = new AbortController();
  let following: Promise<void>[] = [];
  const now = (): Time => source.now();
  return {
    identity: source.identity,
    reviewer: source.reviewer,
    recognise: source.recognise?.bind(source),
    now,
    want: (demand) => source.want(demand),
    reselect: (selection) => source.reselect(selection),
    start(observe) {
      source.start(observe);
      following = logs.map((log) => follow(log, observe, now, stopping.signal));
    },
    async stop() {
      stopping.abort();
      await Promise.all([source.stop(), ...following]);
    },
  };
}
