import { isBuiltIn } from '@/lib/model/built-in';
import { keyOf, toKubeObject } from '@/lib/model/kube';
import type { GroupKind, KubeObject } from '@/lib/model/kube';
import { originOf } from '@/lib/model/observation';
import type { Demand, Observation } from '@/lib/model/observation';
import { resolveConfig } from '@/server/config/config';
import type { Batch } from '@/server/engine/batch';
import { Engine } from '@/server/engine/engine';
import { upTo } from '../measure';
import { loginSecret, NAMESPACES, SHARED_SECRET, WIDGET, widget } from './widgets';

const PAGE = 500;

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

  constructor(private readonly onBatch: (batch: Batch) => unknown) {}

  async list(count: number): Promise<void> {
    const secrets = [SHARED_SECRET, ...upTo(NAMESPACES).map(loginSecret)];
    await this.observe([
      coverage(WIDGET, 'pending'),
      { type: 'connection', state: 'live', at: Date.now() },
      ...secrets.map((object): Observation => ({ type: 'object', object, supporting: true })),
    ]);
    for (let first = 0; first < count; first += PAGE) {
      const indexes = upTo(Math.min(PAGE, count - first)).map((offset) => first + offset);
      await this.send(indexes.map((index) => JSON.stringify(widget(index))));
    }
    await this.observe([coverage(WIDGET, 'listed')]);
  }

  async send(objects: string[], at?: number): Promise<void> {
    for (let first = 0; first < objects.length; first += PAGE) {
      const page = objects.slice(first, first + PAGE).map((text): Observation => {
        return { type: 'object', object: toKubeObject(JSON.parse(text)) as KubeObject, at };
      });
      await this.observe(page);
    }
  }

  delete(object: KubeObject): Promise<void> {
    return this.observe([{ type: 'gone', key: keyOf(object), at: Date.now() }]);
  }

  restore(object: KubeObject): Promise<void> {
    return this.observe([{ type: 'object', object, supporting: true, at: Date.now() }]);
  }

  /** Every kind and log that the engine asks for is there, and every object that it asks for is absent. */
  async observe(observations: Observation[]): Promise<void> {
    this.engine.observe(observations);
    do {
      await this.onBatch(this.engine.flush(4 * PAGE));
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
