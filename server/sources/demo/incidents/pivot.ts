import { DAY, HOUR, MINUTE, SECOND } from '@/lib/model/time';
import type { GitOps } from '../crowd/gitops';
import type { SimulatedCluster } from '../simulation/cluster';
import type { Handle } from '../simulation/handle';
import { Operator } from '../simulation/operator';
import { HISTORY_LENGTH, recur } from '../simulation/recurrence';
import type { Script } from '../simulation/schedule';

const PIVOT_AGO = 42 * MINUTE;
const OBEYED_FOR = 90 * SECOND;
const COPIED_AFTER = 3 * MINUTE;
const POLL_INTERVAL = 5 * MINUTE;

/** The copies of a stack in the two clusters have its id in common. */
const STACK_IDS = {
  'cluster-resources': '6f1c2a94-83d7-4b05-9e62-d41a7c30b5f8',
  bastion: 'b27e90d3-15ac-4c68-a3f1-7e58c2d9046b',
};

function installHeat(cluster: SimulatedCluster): Operator {
  cluster.schedule.backdate(DAY, () =>
    cluster.secret('sylva-system/cloud-config', ['clouds.yaml']),
  );
  return new Operator(cluster, {
    path: 'heat-operator-system/heat-operator-controller-manager',
    apiVersion: 'heatoperator.sylva/v1',
    kinds: ['HeatStack'],
    logFormat: 'console',
  });
}

function reconcile(operator: Operator, stack: Handle): void {
  const { name, namespace } = stack.key;
  const message = stack.spec.suspend
    ? 'Reconciliation is suspended for this HeatStack'
    : 'updateStatus';
  operator.log(message, { HeatStack: { name, namespace } }, 'controllers.HeatStack');
  operator.reportReady(stack, 'True', 'CREATE_COMPLETE', 'Stack CREATE completed successfully');
}

function addStack(operator: Operator, name: keyof typeof STACK_IDS, labels = {}): Handle {
  const { cluster } = operator;
  const spec = {
    cloudName: 'edge',
    identityRef: 'cloud-config',
    heatStack: { namePrefix: 'edge', tag: 'edge' },
    outputConfigMap: { name },
  };
  const stack = operator.create('HeatStack', `sylva-system/${name}`, spec, { labels });
  const output = { apiVersion: 'v1', kind: 'ConfigMap', data: { network: '' } };
  cluster.create(`sylva-system/${name}`, { ...output, metadata: stack.asOwner() });
  operator.report(stack, { stackID: STACK_IDS[name], stackStatus: 'CREATE_COMPLETE' });
  reconcile(operator, stack);
  return stack;
}

function poll(operator: Operator, stacks: Handle[]): void {
  operator.cluster.schedule.every(POLL_INTERVAL, () => {
    for (const stack of stacks) if (!stack.spec.suspend) reconcile(operator, stack);
  });
}

/** The pivot suspends both stacks. Flux still applies one of them, and so undoes that. */
export function playPivotSource(cluster: SimulatedCluster, gitOps: GitOps): void {
  const { schedule } = cluster;
  const operator = installHeat(cluster);
  const addApplied = (name: keyof typeof STACK_IDS): Handle => {
    const labels = gitOps.kustomization(name);
    return schedule.backdate(HOUR, () => {
      const stack = addStack(operator, name, labels);
      gitOps.putInInventory(name, stack);
      return stack;
    });
  };
  const reapplied = addApplied('cluster-resources');
  const lookAlike = addApplied('bastion');
  poll(operator, [reapplied, lookAlike]);

  const suspend = (stack: Handle): void => {
    if (stack.spec.suspend) return;
    stack.edit('kubectl-patch', { suspend: true });
    reconcile(operator, stack);
  };
  recur(schedule, { ago: PIVOT_AGO, lasts: 3 * HOUR, rests: 30 * MINUTE }, function* (repairAt) {
    suspend(lookAlike);
    suspend(reapplied);
    yield OBEYED_FOR;
    reapplied.edit('kustomize-controller', { suspend: undefined });
    reconcile(operator, reapplied);
    yield repairAt - schedule.now;
    suspend(reapplied);
  });
}

/** The cluster that takes the stacks over. */
export function playPivotTarget(cluster: SimulatedCluster): void {
  const operator = installHeat(cluster);
  function* takeOver(): Script {
    yield HISTORY_LENGTH - PIVOT_AGO + COPIED_AFTER;
    poll(operator, [addStack(operator, 'cluster-resources'), addStack(operator, 'bastion')]);
  }
  cluster.schedule.play(takeOver());
}
