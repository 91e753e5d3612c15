import type { JsonObject } from '@/lib/model/json';
import { DAY, MINUTE } from '@/lib/model/time';
import type { Time } from '@/lib/model/time';
import { APPS } from '../crowd/apps';
import type { SimulatedCluster } from '../simulation/cluster';
import type { Handle } from '../simulation/handle';
import { Operator } from '../simulation/operator';
import { failUntil, recur } from '../simulation/recurrence';
import type { Script } from '../simulation/schedule';

const BROKER = { name: 'broker', namespace: 'messaging' };
const IMAGE = 'rabbitmq:4.0.7';
const SHOVEL_KEYS = ['srcUri', 'destUri'];

function addBrokers(cluster: SimulatedCluster): void {
  const operator = new Operator(cluster, {
    path: 'rabbitmq-system/rabbitmq-cluster-operator',
    apiVersion: 'rabbitmq.com/v1beta1',
    kinds: ['RabbitmqCluster'],
  });
  const reportHealthy = (broker: Handle): void =>
    operator.report(broker, { observedGeneration: broker.generation }, [
      { type: 'AllReplicasReady', status: 'True', reason: 'AllPodsAreReady' },
      { type: 'ClusterAvailable', status: 'True', reason: 'AtLeastOneEndpointAvailable' },
      { type: 'ReconcileSuccess', status: 'True', reason: 'Success' },
    ]);
  const addBroker = (path: string): Handle => {
    const broker = operator.create('RabbitmqCluster', path, { replicas: 3, image: IMAGE });
    cluster.create(`${path}-server`, {
      apiVersion: 'apps/v1',
      kind: 'StatefulSet',
      metadata: broker.asOwner(),
      spec: {
        replicas: 3,
        template: { spec: { containers: [{ name: 'rabbitmq', image: IMAGE }] } },
      },
      status: { observedGeneration: 1, replicas: 3, readyReplicas: 3, updatedReplicas: 3 },
    });
    reportHealthy(broker);
    return broker;
  };
  cluster.schedule.backdate(45 * DAY, () => addBroker('messaging/broker'));

  // This upgrade is acknowledged in the status, and never reaches the StatefulSet.
  const telemetry = cluster.schedule.backdate(30 * DAY, () => addBroker('messaging/telemetry'));
  cluster.schedule.backdate(DAY, () => {
    telemetry.edit('kustomize-controller', { image: 'rabbitmq:4.1.2' });
    reportHealthy(telemetry);
  });
}

function declare(operator: Operator, resource: Handle): Handle {
  const message = `Successfully declare ${resource.key.kind.toLowerCase()}`;
  operator.logAbout(resource, 'Start reconciling');
  operator.logAbout(resource, message);
  operator.event(resource, 'Normal', 'SuccessfulDeclare', message);
  operator.reportReady(resource, 'True', 'SuccessfulCreateOrUpdate');
  operator.logAbout(resource, 'Finished reconciling');
  return resource;
}

function add(operator: Operator, kind: string, path: string, spec: JsonObject = {}): Handle {
  const name = path.slice(path.indexOf('/') + 1);
  return operator.create(kind, path, { name, rabbitmqClusterReference: BROKER, ...spec });
}

function addShovel(operator: Operator, name: string): Handle {
  const spec = { uriSecret: { name: `${name}-uri` }, srcQueue: name, destQueue: name };
  return add(operator, 'Shovel', `shop/${name}`, spec);
}

/** The Secret is not watched, so nothing notices that it has gone. */
function loseShovelSecret(operator: Operator): void {
  const { cluster } = operator;
  const addSecret = (): Handle => cluster.secret('shop/orders-uri', SHOVEL_KEYS);
  let secret = cluster.schedule.backdate(13 * DAY, addSecret);
  const shovel = cluster.schedule.backdate(12 * DAY, () =>
    declare(operator, addShovel(operator, 'orders')),
  );
  const timetable = { ago: 145 * MINUTE, lasts: 100 * MINUTE, rests: 20 * MINUTE };
  recur(cluster.schedule, timetable, function* (repairAt) {
    secret.delete();
    yield repairAt - cluster.schedule.now;
    secret = addSecret();
    declare(operator, shovel);
  });
}

/** A missing connection Secret is only logged: the Federation gets no status and no event. */
function leaveFederationBlank(operator: Operator): void {
  const { cluster } = operator;
  cluster.schedule.backdate(DAY, () => cluster.secret('logistics/north-depot-uri', ['uri']));
  let leftovers: Handle[] = [];
  function* incident(repairAt: Time): Script {
    for (const leftover of leftovers) leftover.delete();
    const federation = add(operator, 'Federation', 'logistics/north-depot', {
      uriSecret: { name: 'north-depot-uri' },
      rabbitmqClusterReference: { connectionSecret: { name: 'depot-broker' } },
    });
    yield* failUntil(cluster.schedule, repairAt, () => {
      operator.logAbout(federation, 'Reconciler error', 'Secret "depot-broker" not found');
    });
    const secret = cluster.secret('logistics/depot-broker', ['uri', 'username', 'password']);
    leftovers = [declare(operator, federation), secret];
  }
  recur(cluster.schedule, { ago: 47 * MINUTE, lasts: 55 * MINUTE, rests: 15 * MINUTE }, incident);
}

/** The look-alike: this Shovel lacks its Secret too, and says so. */
function failHonestly(operator: Operator): void {
  const { cluster } = operator;
  let leftovers: Handle[] = [];
  function* incident(repairAt: Time): Script {
    for (const leftover of leftovers) leftover.delete();
    const shovel = addShovel(operator, 'returns');
    const message = 'failed to parse shovel uri secret: Secret "returns-uri" not found';
    yield* failUntil(cluster.schedule, repairAt, () => {
      operator.report(shovel, {}, [
        { type: 'Ready', status: 'False', reason: 'FailedCreateOrUpdate', message },
      ]);
      operator.event(shovel, 'Warning', 'FailedDeclare', message);
      operator.logAbout(shovel, 'Reconciler error', message);
    });
    const secret = cluster.secret('shop/returns-uri', SHOVEL_KEYS);
    leftovers = [declare(operator, shovel), secret];
  }
  recur(cluster.schedule, { ago: 95 * MINUTE, lasts: 180 * MINUTE, rests: 30 * MINUTE }, incident);
}

export function playRabbitMq(cluster: SimulatedCluster): void {
  addBrokers(cluster);
  const operator = new Operator(cluster, {
    path: 'rabbitmq-system/messaging-topology-operator',
    apiVersion: 'rabbitmq.com/v1beta1',
    kinds: ['Shovel', 'Federation', 'Queue', 'Exchange'],
  });
  cluster.schedule.backdate(26 * DAY, () => {
    for (const { path } of APPS)
      declare(operator, add(operator, 'Queue', `${path}-jobs`, { durable: true }));
    for (const { path } of APPS.slice(0, 8)) {
      declare(operator, add(operator, 'Exchange', `${path}-events`, { type: 'topic' }));
    }
    cluster.secret('shop/invoices-uri', SHOVEL_KEYS);
    declare(operator, addShovel(operator, 'invoices'));
    cluster.secret('logistics/south-depot-uri', ['uri']);
    const upstream = { uriSecret: { name: 'south-depot-uri' } };
    declare(operator, add(operator, 'Federation', 'logistics/south-depot', upstream));
  });
  loseShovelSecret(operator);
  leaveFederationBlank(operator);
  failHonestly(operator);
}
