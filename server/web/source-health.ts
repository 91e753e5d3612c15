import type { Source } from '@/lib/api/overview';
import { formatTime, SECOND } from '@/lib/model/time';
import type { Trouble } from '@/server/collector/messages';
import { EVERYTHING } from '@/server/store/scope';
import type { Scope } from '@/server/store/scope';
import type { StoreReader } from '@/server/store/store';
import { Throttle } from '@/server/common/throttle';

const CHECK_INTERVAL = 5 * SECOND;

/** A source also goes stale with no commit: when its collector dies, or the disk is full. */
export class SourceHealth {
  private readonly troubles = new Map<string, Trouble>();
  private readonly check: Throttle;
  private readonly timer = setInterval(() => this.check.request(), CHECK_INTERVAL);
  private lastStates = '';

  constructor(
    private readonly store: Pick<StoreReader, 'sources'>,
    private readonly onChange: () => void,
    reportError: (error: unknown) => void,
  ) {
    this.check = new Throttle(0, () => this.compareStates(), reportError);
    this.check.request();
  }

  async sources(scope: Scope): Promise<Source[]> {
    return (await this.store.sources(scope)).map((source) => {
      const trouble = this.troubles.get(source.key);
      if (!trouble) return source;
      const since = source.state === 'live' ? formatTime(trouble.since) : source.since;
      return { ...source, state: 'stale', since, why: trouble.why };
    });
  }

  setTrouble(key: string, trouble: Trouble | undefined): void {
    if (trouble) this.troubles.set(key, trouble);
    else this.troubles.delete(key);
    this.check.request();
  }

  close(): void {
    clearInterval(this.timer);
    this.check.stop();
  }

  private async compareStates(): Promise<void> {
    const sources = await this.sources(EVERYTHING);
    const stale = sources.filter(({ state }) => state === 'stale');
    const states = stale.map(({ key, why }) => `${key} ${why}`).join('\n');
    if (states !== this.lastStates) this.onChange();
    this.lastStates = states;
  }
}
