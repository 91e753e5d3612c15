import type { JsonObject } from '@/lib/model/json';
import { DAY, HOUR, MINUTE } from '@/lib/model/time';
import type { Time } from '@/lib/model/time';
import { APPS } from '../crowd/apps';
import type { SimulatedCluster } from '../simulation/cluster';
import type { Condition, Handle } from '../simulation/handle';
import { Operator } from '../simulation/operator';
import { failUntil, recur } from '../simulation/recurrence';
import type { Script } from '../simulation/schedule';

const PROCESSED = 'controllers.aiven.io/generation-was-processed';
const INITIALIZED: Condition = { type: 'Initialized', status: 'True', reason: 'Preconditions' };
const PLAN = { cloudName: 'google-europe-west1', plan: 'business-4' };
const SERVICE = { serviceName: 'backbone' };

function add(operator: Operator, kind: string, name: string, spec: JsonObject): Handle {
  const account = {
    project: 'shop-production',
    authSecretRef: { name: 'aiven-token', key: 'token' },
  };
  return operator.create(kind, `streaming/${name}`, { ...account, ...spec });
}

function say(operator: Operator, { key }: Handle, message: string): void {
  const fields = { kind: key.kind.toLowerCase(), name: `${key.namespace}/${key.name}` };
  operator.log(message, fields, `controllers.${key.kind}`);
}

function reportBuilding(operator: Operator, service: Handle): void {
  service.annotate({ [PROCESSED]: String(service.generation) });
  say(operator, service, 'instance is not yet running, triggering requeue');
  operator.report(service, { state: 'REBUILDING' }, [
    INITIALIZED,
    { type: 'Running', status: 'Unknown', reason: 'Created', message: 'Instance was created' },
  ]);
}

/** The operator says this before it saves the status, and drops the error if that fails. */
function announceSuccess(operator: Operator, resource: Handle): void {
  resource.annotate({ [PROCESSED]: String(resource.generation) });
  operator.event(resource, 'Normal', 'InstanceIsRunning', 'instance is in a RUNNING state');
  say(operator, resource, 'instance was successfully reconciled');
}

function succeed(operator: Operator, resource: Handle): Handle {
  const { kind, namespace, name } = resource.key;
  if (kind === 'Kafka') operator.cluster.secret(`${namespace}/${name}`, ['HOST', 'PORT'], resource);
  announceSuccess(operator, resource);
  operator.report(resource, { state: kind === 'Kafka' ? 'RUNNING' : 'ACTIVE' }, [
    INITIALIZED,
    { type: 'Running', status: 'True', reason: 'CheckRunning', message: 'Instance is running' },
  ]);
  return resource;
}

/** Makes the resource anew for each round, lets `fault` play, and then lets it succeed. */
function recurOnNew(
  operator: Operator,
  ago: number,
  create: () => Handle,
  fault: (resource: Handle, repairAt: Time) => Script,
): void {
  const { cluster } = operator;
  let resource: Handle | undefined;
  recur(cluster.schedule, { ago, lasts: 3 * HOUR, rests: 20 * MINUTE }, function* (repairAt) {
    const output = resource && cluster.get({ ...resource.key, group: '', kind: 'Secret' });
    resource?.delete();
    if (output) cluster.remove(output);
    resource = create();
    yield* fault(resource, repairAt);
    succeed(operator, resource);
  });
}

function loseStatusWrites(operator: Operator): void {
  const { schedule } = operator.cluster;
  const grant = { ...SERVICE, permission: 'read', topic: 'dispatch-events', username: 'tracking' };
  const addAcl = (): Handle => add(operator, 'KafkaACL', 'tracking-reads-dispatch', grant);
  recurOnNew(operator, 110 * MINUTE, addAcl, function* (acl, repairAt) {
    announceSuccess(operator, acl);
    yield repairAt - schedule.now;
  });

  const addKafka = (): Handle => add(operator, 'Kafka', 'audit-trail', PLAN);
  recurOnNew(operator, 52 * MINUTE, addKafka, function* (kafka, repairAt) {
    reportBuilding(operator, kafka);
    yield 7 * MINUTE;
    announceSuccess(operator, kafka);
    yield repairAt - schedule.now;
  });
}

/** Two services that Aiven refuses. Only the look-alike's status says so. */
function refuseRequests(operator: Operator): void {
  const { schedule } = operator.cluster;
  const message = 'unable to create service: 403: the project has reached its limit of services';
  const addKafka = (name: string) => (): Handle => add(operator, 'Kafka', name, PLAN);
  recurOnNew(operator, 33 * MINUTE, addKafka('clickstream'), (kafka, repairAt) =>
    failUntil(schedule, repairAt, () => operator.logAbout(kafka, 'Reconciler error', message)),
  );
  recurOnNew(operator, 64 * MINUTE, addKafka('experiments'), (kafka, repairAt) =>
    failUntil(schedule, repairAt, () => {
      operator.report(kafka, {}, [
        { type: 'Error', status: 'Unknown', reason: 'CreateOrUpdate', message },
      ]);
      operator.event(kafka, 'Warning', 'UnableToCreateOrUpdateAtAiven', message);
      operator.logAbout(kafka, 'Reconciler error', message);
    }),
  );
}

export function playAiven(cluster: SimulatedCluster): void {
  const operator = new Operator(cluster, {
    path: 'aiven-system/aiven-operator',
    apiVersion: 'aiven.io/v1alpha1',
    kinds: ['Kafka', 'KafkaTopic', 'KafkaACL'],
    logFormat: 'console',
  });
  cluster.schedule.backdate(33 * DAY, () => {
    cluster.secret('streaming/aiven-token', ['token']);
    succeed(operator, add(operator, 'Kafka', SERVICE.serviceName, PLAN));
    for (const { name } of APPS) {
      const topic = `${name}-events`;
      const grant = { ...SERVICE, permission: 'write', topic, username: name };
      succeed(operator, add(operator, 'KafkaTopic', topic, { ...SERVICE, partitions: 6 }));
      succeed(operator, add(operator, 'KafkaACL', `${name}-writes`, grant));
    }
  });
  loseStatusWrites(operator);
  refuseRequests(operator);

  // Another look-alike: it is simply still being built when the demo opens.
  const addKafka = (): Handle => add(operator, 'Kafka', 'telemetry', PLAN);
  recurOnNew(operator, 4 * MINUTE, addKafka, function* (kafka) {
    reportBuilding(operator, kafka);
    yield 7 * MINUTE;
  });
}
