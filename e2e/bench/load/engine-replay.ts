import { isBuiltIn } from '@/lib/model/built-in';
import type { GroupKind } from '@/lib/model/kube';
import { originOf } from '@/lib/model/observation';
import type { Demand, Observation } from '@/lib/model/observation';
import { resolveConfig } from '@/server/config/config';
import { Engine } from '@/server/engine/engine';

const RESOURCES_PER_BATCH = 2000;

export const coverage = (kind: GroupKind, state: 'pending' | 'listed'): Observation => {
  const { group, kind: name } = kind;
  const selected = !isBuiltIn(kind);
  return { type: 'coverage', group, kind: name, namespace: '', state, selected, at: Date.now() };
};

const { settings } = await resolveConfig({});

/** An engine that is fed observations directly, with no connection before it and no store behind. */
export class EngineReplay {
  private readonly demands: Demand[] = [];
  private readonly engine = new Engine({
    identity: { key: 'replay', cluster: 'replay' },
    now: Date.now,
    settings,
    want: (demand) => this.demands.push(demand),
  });

  /** Every kind and log that the engine asks for is there, and every object that it asks for is absent. */
  observe(observations: Observation[]): void {
    this.engine.observe(observations);
    do {
      this.engine.flush(RESOURCES_PER_BATCH);
      for (const demand of this.demands.splice(0)) {
        if (demand.type === 'kind') this.engine.observe([coverage(demand, 'listed')]);
        for (const target of demand.type === 'logs' ? demand.containers : []) {
          const origin = originOf(target);
          this.engine.observe([
            { type: 'log-coverage', origin, state: 'following', at: Date.now() },
          ]);
        }
        if (demand.type === 'object') {
          this.engine.observe([{ type: 'gone', key: demand.key, at: Date.now() }]);
        }
      }
    } while (this.engine.hasWork);
  }
}
