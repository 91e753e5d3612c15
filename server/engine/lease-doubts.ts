import type { Demand } from '@/lib/model/observation';
import type { Examination } from './controller-vitals';
import { LEASE } from './supporting-kinds';

/** A watch that has gone deaf looks like a Lease that is not renewed. One GET tells them apart. */
export class LeaseDoubts {
  private asked = new Set<string>();

  constructor(private readonly want: (demand: Demand) => void) {}

  resolve(examinations: Iterable<Examination>): void {
    const lapsed = new Set<string>();
    for (const { lapsedLease } of examinations) {
      if (!lapsedLease) continue;
      const { namespace, name, renewedAt } = lapsedLease;
      const term = `${namespace}/${name} ${renewedAt}`;
      lapsed.add(term);
      if (!this.asked.has(term)) this.want({ type: 'object', key: { ...LEASE, namespace, name } });
    }
    this.asked = lapsed;
  }
}
