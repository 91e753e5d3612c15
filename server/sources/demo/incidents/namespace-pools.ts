import type { JsonObject } from '@/lib/model/json';
import { DAY, HOUR, MINUTE, SECOND, formatTime } from '@/lib/model/time';
import type { SimulatedCluster } from '../simulation/cluster';
import type { Handle } from '../simulation/handle';
import { Operator } from '../simulation/operator';
import { recur } from '../simulation/recurrence';
import type { Script } from '../simulation/schedule';

const SIZE = 3;
const POOL_LOGGER = 'controllers.NamespacePoolController';

const stateOf = ({ object }: Handle): string | undefined =>
  object.metadata.annotations?.['env-status'];

/** Keeps a number of Namespaces in stock, and counts those that are being created as good. */
class Pool {
  readonly resource: Handle;
  members: Handle[] = [];

  constructor(
    private readonly operator: Operator,
    private readonly name: string,
    spec: JsonObject = {},
  ) {
    this.resource = operator.create('NamespacePool', name, { size: SIZE, local: true, ...spec });
  }

  fill(): void {
    const { cluster } = this.operator;
    while (this.members.length < SIZE) {
      const name = `ephemeral-${cluster.hex(6)}`;
      const metadata = {
        labels: { pool: this.name, 'operator-ns': 'true' },
        annotations: { 'env-status': 'creating' },
        ...this.resource.asOwner(),
      };
      const status = { phase: 'Active' };
      this.members.push(
        cluster.create(name, { apiVersion: 'v1', kind: 'Namespace', metadata, status }),
      );
      const message = `successfully created namespace [${name}] in [${this.name}] pool`;
      this.operator.log(message, {}, POOL_LOGGER);
    }
    this.count();
  }

  markReady(): void {
    for (const member of this.members.filter((candidate) => stateOf(candidate) !== 'ready')) {
      member.annotate({ 'env-status': 'ready' });
      this.operator.log('namespace ready', { namespace: member.key.name }, POOL_LOGGER);
    }
    this.count();
  }

  replaceAll(): void {
    for (const member of this.members.splice(0)) member.delete();
    this.fill();
  }

  private count(): void {
    const ready = this.members.filter((member) => stateOf(member) === 'ready').length;
    const counts = { ready, creating: this.members.length - ready };
    this.operator.report(this.resource, counts);
    this.operator.log(`[${this.name}] pool status`, counts, POOL_LOGGER);
  }
}

/** The look-alike: the same success line comes early here too, and readiness soon follows. */
function* serveReservations(operator: Operator, pool: Pool): Script {
  const { cluster } = operator;
  for (;;) {
    const namespace = pool.members.shift();
    if (!namespace) return;
    const spec = { pool: 'default', requester: 'pr-checks', duration: '45m' };
    const reservation = operator.create('NamespaceReservation', `pr-check-${cluster.hex(4)}`, spec);
    namespace.setMetadata(reservation.asOwner());
    const expiration = formatTime(cluster.schedule.now + 45 * MINUTE);
    operator.report(reservation, { state: 'active', namespace: namespace.key.name, expiration });
    pool.fill();
    yield 3 * MINUTE;
    pool.markReady();
    yield 42 * MINUTE;
    reservation.delete();
    namespace.delete();
    yield 6 * MINUTE;
  }
}

export function playNamespacePools(cluster: SimulatedCluster): void {
  const { schedule } = cluster;
  const operator = new Operator(cluster, {
    path: 'ephemeral-namespace-operator-system/ephemeral-namespace-operator',
    apiVersion: 'cloud.redhat.com/v1alpha1',
    kinds: ['NamespacePool', 'NamespaceReservation'],
    clusterScoped: ['NamespacePool', 'NamespaceReservation'],
    labels: { 'operator-name': 'ephemeral-namespace-operator' },
    logFormat: 'console',
  });
  const stocked = (name: string, spec?: JsonObject): Pool =>
    schedule.backdate(2 * DAY, () => {
      const pool = new Pool(operator, name, spec);
      pool.fill();
      pool.markReady();
      return pool;
    });
  const clowdenvironment = { providers: { web: { port: 8000 } } };
  schedule.play(serveReservations(operator, stocked('default', { clowdenvironment })));

  const minimal = stocked('minimal');
  recur(schedule, { ago: 75 * MINUTE, lasts: 3 * HOUR, rests: 20 * MINUTE }, function* (repairAt) {
    // The write of `ready` loses a conflict, and the error is dropped.
    minimal.replaceAll();
    yield repairAt - schedule.now;
    minimal.replaceAll();
    yield 5 * SECOND;
    minimal.markReady();
  });
}
