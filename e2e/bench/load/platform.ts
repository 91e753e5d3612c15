/**
 * A platform team's cluster, with the shapes that a list of uniform objects lacks: many operators, one
 * name in every namespace, large objects, and Events and runs that come and go.
 */
import type { JsonObject } from '@/lib/model/json';
import { keyOf } from '@/lib/model/kube';
import type { KubeObject } from '@/lib/model/kube';
import { originOf } from '@/lib/model/observation';
import type { Observation } from '@/lib/model/observation';
import { formatTime, HOUR } from '@/lib/model/time';
import { upTo } from '../measure';
import { coverage } from './engine-replay';

export interface PlatformSize {
  crds: number;
  controllers: number;
  /** Each has a Deployment, an Event, and a resource called `app`. */
  namespaces: number;
  /** All about one resource. */
  events: number;
  largeObjects: number;
}

const RBAC = 'rbac.authorization.k8s.io/v1';
const CREATED = formatTime(Date.now() - HOUR);
const READY = { conditions: [{ type: 'Ready', status: 'True', lastTransitionTime: CREATED }] };

let lastVersion = 0;

function object(
  apiVersion: string,
  kind: string,
  namespace: string,
  name: string,
  rest: JsonObject = {},
  owner?: KubeObject,
): KubeObject {
  const ownerReferences = owner && [
    { apiVersion: owner.apiVersion, kind: owner.kind, name: owner.metadata.name },
  ];
  const identity = {
    name,
    namespace,
    uid: `${kind}-${namespace}-${name}`,
    resourceVersion: String(++lastVersion),
  };
  return {
    apiVersion,
    kind,
    metadata: { ...identity, creationTimestamp: CREATED, ownerReferences },
    ...rest,
  };
}

const seen = (one: KubeObject): Observation => ({ type: 'object', object: one });
const gone = (one: KubeObject): Observation => {
  return { type: 'gone', key: keyOf(one), uid: one.metadata.uid, at: Date.now() };
};

const SCHEMA = {
  type: 'object',
  properties: Object.fromEntries(
    upTo(400).map((index) => [
      `setting${index}`,
      { type: 'string', description: 'A setting. '.repeat(20) },
    ]),
  ),
};

export class Platform {
  constructor(private readonly size: PlatformSize) {}

  /** All that is there at the start, a page at a time. */
  *pages(): Generator<Observation[]> {
    const { crds, controllers, namespaces, events, largeObjects } = this.size;
    const kinds = upTo(crds).map((index) => this.kind(index));
    yield kinds.flatMap((kind) => [{ type: 'kind' as const, kind }, coverage(kind, 'pending')]);
    yield [
      { type: 'connection', state: 'live', at: Date.now() },
      coverage({ group: '', kind: 'Event' }, 'listed'),
    ];
    yield upTo(controllers).flatMap((index) => this.controller(index).map(seen));
    yield upTo(crds).map((index) => seen(this.resource(index, 'shared', 'main')));
    const settings = Object.fromEntries(
      upTo(4000).map((index) => [`setting${index}`, `value ${index}`]),
    );
    yield upTo(largeObjects).map((index) =>
      seen(this.resource(1, 'shared', `large-${index}`, { settings })),
    );
    const teams = upTo(namespaces).flatMap((index) => {
      const app = this.app(index);
      const spec = {
        replicas: 1,
        template: { spec: { containers: [{ name: 'web', image: 'web:1' }] } },
      };
      const workload = object(
        'apps/v1',
        'Deployment',
        `team-${index}`,
        'web',
        { spec, status: { readyReplicas: 1 } },
        app,
      );
      return [app, workload, this.event(app, 'first')];
    });
    const noisy = upTo(events).map((index) =>
      this.event(this.resource(0, 'shared', 'main'), String(index)),
    );
    const all = [...teams, ...noisy];
    for (let first = 0; first < all.length; first += 500)
      yield all.slice(first, first + 500).map(seen);
    yield kinds.map((kind) => coverage(kind, 'listed'));
  }

  /** Each is one change, of which the `turn`th is made. */
  get changes(): Record<string, (turn: number) => Observation[][]> {
    const { namespaces, controllers } = this.size;
    const app = (turn: number): KubeObject => this.app(turn % namespaces);
    return {
      'an Event expires, with one name in every namespace': (turn) => [
        [gone(this.event(app(turn), 'first'))],
      ],
      'an unrelated RoleBinding is made': (turn) => {
        const subjects = [{ kind: 'ServiceAccount', name: 'default' }];
        const roleRef = { kind: 'ClusterRole', name: 'view' };
        return [
          [
            seen(
              object(RBAC, 'RoleBinding', `team-${turn % namespaces}`, `viewer-${turn}`, {
                subjects,
                roleRef,
              }),
            ),
          ],
        ];
      },
      'one more Event, on the resource that has most': (turn) => [
        [seen(this.event(this.resource(0, 'shared', 'main'), `later-${turn}`))],
      ],
      'a controller logs a line about a namesake': (turn) => {
        const about = {
          controllerKind: 'Kind0',
          controllerGroup: this.groupOf(0),
          namespace: `team-${turn % namespaces}`,
          name: 'app',
        };
        const text = JSON.stringify({
          level: 'info',
          ts: formatTime(Date.now()),
          msg: 'Reconciling',
          ...about,
        });
        const origin = originOf({
          namespace: 'vendor0',
          pod: 'vendor0-operator-0',
          container: 'manager',
        });
        return [[{ type: 'log', origin, lines: [{ text }] }]];
      },
      'a run comes and goes': (turn) => {
        const run = {
          ...object(
            `${this.groupOf(2 % controllers)}/v1`,
            'Kind2',
            `team-${turn % namespaces}`,
            `run-${turn}`,
            { status: READY },
            app(turn),
          ),
        };
        return [[seen(run)], [gone(run)]];
      },
    };
  }

  private groupOf(index: number): string {
    return `vendor${index % this.size.controllers}.example`;
  }

  private kind(index: number) {
    const names = {
      group: this.groupOf(index),
      kind: `Kind${index}`,
      plural: `kind${index}s`,
      shortNames: [],
    };
    return { ...names, version: 'v1', namespaced: true, declaresStatus: true, specSchema: SCHEMA };
  }

  private resource(
    index: number,
    namespace: string,
    name: string,
    spec: JsonObject = {},
  ): KubeObject {
    return object(`${this.groupOf(index)}/v1`, `Kind${index}`, namespace, name, {
      spec,
      status: READY,
    });
  }

  private app(index: number): KubeObject {
    return this.resource(0, `team-${index}`, 'app');
  }

  private event(
    { apiVersion, kind, metadata: { namespace = '', name } }: KubeObject,
    suffix: string,
  ): KubeObject {
    const involvedObject = { apiVersion, kind, namespace, name };
    const said = {
      type: 'Normal',
      reason: 'Checked',
      message: 'It was checked',
      lastTimestamp: formatTime(Date.now()),
    };
    return object('v1', 'Event', namespace, `${name}.${suffix}`, { involvedObject, ...said });
  }

  private controller(index: number): KubeObject[] {
    const [namespace, name] = [`vendor${index}`, `vendor${index}-operator`];
    const spec = {
      serviceAccountName: name,
      containers: [{ name: 'manager', image: `${name}:1` }],
    };
    const workload = object('apps/v1', 'StatefulSet', namespace, name, {
      spec: { template: { spec } },
    });
    const rules = [{ apiGroups: [this.groupOf(index)], resources: ['*'], verbs: ['*'] }];
    const subjects = [{ kind: 'ServiceAccount', namespace, name }];
    return [
      workload,
      object('v1', 'Pod', namespace, `${name}-0`, { spec, status: READY }, workload),
      object(RBAC, 'ClusterRole', '', name, { rules }),
      object(RBAC, 'ClusterRoleBinding', '', name, {
        subjects,
        roleRef: { kind: 'ClusterRole', name },
      }),
    ];
  }
}
