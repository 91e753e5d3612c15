import { DAY, HOUR, MINUTE } from '@/lib/model/time';
import type { SimulatedCluster } from '../simulation/cluster';
import { Operator } from '../simulation/operator';
import { recur } from '../simulation/recurrence';
import { Workload } from '../simulation/workload';
import { APPS } from './apps';

/** Autoscalers that go on reporting ready while their controller is crash-looping. */
export function addAutoscalers(cluster: SimulatedCluster): void {
  const { schedule } = cluster;
  const operator = new Operator(cluster, {
    path: 'keda/keda-operator',
    apiVersion: 'keda.sh/v1alpha1',
    kinds: ['ScaledObject'],
    manager: 'keda',
  });
  schedule.backdate(18 * DAY, () => {
    for (const { path, name } of APPS.slice(0, 8)) {
      new Workload(cluster, path);
      const triggers = [{ type: 'cpu', metricType: 'Utilization', metadata: { value: '70' } }];
      const spec = { scaleTargetRef: { name }, maxReplicaCount: 12, triggers };
      const scaler = operator.create('ScaledObject', path, spec);
      operator.reportReady(scaler, 'True', 'ScaledObjectReady', 'ready for scaling');
    }
  });

  recur(schedule, { ago: 18 * MINUTE, lasts: HOUR, rests: 40 * MINUTE }, function* (repairAt) {
    while (schedule.now < repairAt) {
      operator.log('Starting manager', {}, 'setup');
      operator.workload.crash();
      yield 5 * MINUTE;
    }
    operator.workload.run();
    operator.log('successfully acquired lease keda/keda-operator-leader-election');
  });
}
