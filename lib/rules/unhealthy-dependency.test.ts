import {
  ago,
  anvil,
  anvilKind,
  condition,
  failed,
  GROUP,
  logged,
  progressing,
  ready,
} from '@/server/engine/testing/observations';
import { testRule } from '@/server/engine/testing/rule-table';

const parent = anvil({ status: ready() });
const child = { kind: 'Hammer', name: 'sledge', owner: 'Anvil/north' };
const failedRun = { phase: 'Failed', completionTime: ago(60) };

const shortOfAPod = (generation, age) => [
  parent,
  anvil({
    ...child,
    kind: 'StatefulSet',
    apiVersion: 'apps/v1',
    generation,
    spec: { replicas: 1 },
    status: { replicas: 1 },
  }),
  anvil({
    kind: 'Pod',
    apiVersion: 'v1',
    name: 'sledge-0',
    status: failed(age),
    metadata: { ownerReferences: [{ apiVersion: 'apps/v1', kind: 'StatefulSet', name: 'sledge' }] },
  }),
];

const rollingOut = (moved) => [
  parent,
  anvil({
    ...child,
    kind: 'Deployment',
    apiVersion: 'apps/v1',
    spec: { replicas: 3 },
    status: {
      replicas: 3,
      readyReplicas: 2,
      conditions: [
        condition('Available', 'True', 600),
        condition('Progressing', 'True', 600, {
          reason: 'ReplicaSetUpdated',
          lastUpdateTime: ago(moved),
        }),
      ],
    },
  }),
];
const oldRun = anvil({ ...child, status: { phase: 'Failed', completionTime: ago(300) } });

const job = (name, age, outcome) =>
  anvil({
    ...child,
    kind: 'Job',
    apiVersion: 'batch/v1',
    name,
    age,
    status: { conditions: [condition(outcome, 'True', age)] },
  });
const behindAService = (spec) => [
  anvil({ spec, status: ready() }),
  anvil({ kind: 'Service', apiVersion: 'v1', name: 'gate', spec: { selector: { app: 'gate' } } }),
  anvil({
    kind: 'Deployment',
    apiVersion: 'apps/v1',
    name: 'gate',
    spec: { replicas: 0, template: { metadata: { labels: { app: 'gate' } } } },
    status: { conditions: [condition('Available', 'True', 60)] },
  }),
];

const labelled = (labels, name = 'furnace-north', annotations = {}) => [
  parent,
  anvil({
    kind: 'Deployment',
    apiVersion: 'apps/v1',
    name,
    metadata: { labels, annotations },
    spec: { replicas: 1 },
    status: { replicas: 1, conditions: [condition('Available', 'False', 60)] },
  }),
];
const namingItsOwner = (controller) => [
  parent,
  anvil({
    ...child,
    metadata: {
      ownerReferences: [{ apiVersion: `${GROUP}/v1`, kind: 'Anvil', name: 'north', controller }],
    },
    spec: { owner: { name: 'north' } },
    status: failed(60),
  }),
];
const chain = ['Anvil/north', 'Hammer/a', 'Hammer/b', 'Hammer/c', 'Hammer/d'].map((owner, depth) =>
  anvil({ ...child, name: 'abcde'[depth], owner, status: depth < 4 ? ready() : failed(60) }),
);

const backingUp = (outcome) => [
  parent,
  anvil({ ...child, kind: 'CronJob', apiVersion: 'batch/v1', name: 'backup' }),
  anvil({
    kind: 'Job',
    apiVersion: 'batch/v1',
    name: 'backup-1',
    age: 60,
    metadata: { ownerReferences: [{ apiVersion: 'batch/v1', kind: 'CronJob', name: 'backup' }] },
    status: { conditions: [condition(outcome, 'True', 60)] },
  }),
];
const onAnUpgrade = (replaced) => [
  anvil({ spec: { hammerRef: { name: 'sledge' } }, status: ready() }),
  anvil({ kind: 'Hammer', name: 'sledge', status: progressing(40, 'Upgrading') }),
  anvil({
    kind: 'Pod',
    apiVersion: 'v1',
    name: 'sledge-2',
    owner: 'Hammer/sledge',
    age: replaced,
    status: { phase: 'Pending' },
  }),
];

const withNoReplicas = (replicas) => [
  anvil({ spec: { replicas: 0 }, status: ready() }),
  anvil({
    ...child,
    kind: 'Deployment',
    apiVersion: 'apps/v1',
    name: 'north',
    spec: { replicas },
    status: { replicas, conditions: [condition('Available', 'False', 60)] },
  }),
];

testRule('unhealthy-dependency', {
  fires: {
    'a workload that runs although its spec asks for no replicas': [
      'which it owns',
      withNoReplicas(3),
    ],
    'the last Job of a CronJob that it owns': ['Job smithy/backup-1', backingUp('Failed')],
    'an upgrade of what it names that has stopped': [
      'which it names, is not ready',
      onAnUpgrade(30),
    ],
    'failing runs, under a status with no state': [
      'like the runs before it',
      [
        anvil({ status: { lastScheduleTime: ago(60) } }),
        ...[180, 120, 60].map((age) => job(`run-${age}`, age, 'Failed')),
      ],
    ],
    'a workload whose label names it': [
      'furnace-north, which it owns',
      labelled({ 'forge.example/anvil-name': 'north' }),
    ],
    'a workload whose labels give its name and kind': [
      'furnace-north, which it owns',
      labelled({ 'forge.example/parent': 'north', 'forge.example/parent-type': 'anvil' }),
    ],
    'a child that it controls, and that names it': [
      'which it owns, has failed',
      namingItsOwner(true),
    ],
    'a failure five owners down': ['Hammer smithy/e', [parent, ...chain]],
    'a rollout that has stopped': ['Deployment smithy/sledge', rollingOut(30)],
    'a run whose failure it passed over': ['has failed', [anvil({ status: ready(299) }), oldRun]],
    'a workload that only its pod can date': ['Pod smithy/sledge-0', shortOfAPod(3, 30)],
    'a failed child': [
      'Hammer smithy/sledge, which it owns, has failed',
      [parent, anvil({ ...child, status: failed(30) })],
    ],
    'a failed grandchild': [
      'Rivet smithy/pin',
      [
        parent,
        anvil({ ...child, status: ready() }),
        anvil({ kind: 'Rivet', name: 'pin', owner: 'Hammer/sledge', status: failed(30) }),
      ],
    ],
    'an unready object that it names': [
      'which it names, is not ready',
      [
        anvil({ spec: { hammerRef: { name: 'sledge' } }, status: ready() }),
        anvil({ kind: 'Hammer', name: 'sledge', status: progressing(30) }),
      ],
    ],
    'runs that all fail, each of them lately': [
      'like the runs before it',
      [parent, job('a', 20, 'Complete'), ...[3, 2, 1].map((age) => job(`b${age}`, age, 'Failed'))],
    ],
    'a webhook with nothing behind its Service': [
      'Deployment smithy/gate, which it depends on, is scaled to zero',
      behindAService({ clientConfig: { service: { name: 'gate', namespace: 'smithy' } } }),
    ],
    'a child that hides its errors': [
      'a failure that it does not report',
      [
        parent,
        anvil({ ...child, status: ready() }),
        logged('error', 'no handle', [30, 20, 10, 1], {
          about: { controllerKind: 'Hammer', namespace: 'smithy', name: 'sledge' },
        }),
      ],
    ],
  },
  isPending: {
    'an upgrade of what it names that has just replaced a pod': onAnUpgrade(2),
    'a child that failed a moment ago': [parent, anvil({ ...child, status: failed(3) })],
  },
  staysQuiet: {
    'an input of something that has succeeded': [
      anvil({ spec: { hammerRef: { name: 'sledge' } }, status: { phase: 'Succeeded' } }),
      anvil({ kind: 'Hammer', name: 'sledge', status: failed(60) }),
    ],
    'a workload that its label puts into a tenant': [
      anvil({ namespace: '', status: ready() }),
      { type: 'kind', kind: { ...anvilKind(true).kind, namespaced: false } },
      ...labelled({ 'forge.example/anvil': 'north' }).slice(1),
    ],
    'a workload that is scaled to zero with it': withNoReplicas(0),
    'a failed revision that a newer one has replaced': [
      parent,
      anvil({ ...child, kind: 'Revision', name: 'a', age: 90, status: failed(90) }),
      anvil({ ...child, kind: 'Revision', name: 'b', age: 60, status: ready(60) }),
    ],
    'a CronJob whose last Job went well': backingUp('Complete'),
    'a workload with its label that is not named after it': labelled(
      { 'forge.example/anvil': 'north' },
      'shop',
    ),
    'a workload with its label that Helm installed': labelled(
      { 'forge.example/anvil': 'north' },
      'north',
      { 'meta.helm.sh/release-name': 'shop' },
    ),
    "a workload with another project's label": labelled({ 'mill.example/anvil': 'north' }),
    'a resource that attached itself to it': namingItsOwner(undefined),
    'a rollout that has just got further': rollingOut(1),
    'a run that failed hours before it became ready': [anvil({ status: ready(100) }), oldRun],
    'an old workload whose pod is restarting': shortOfAPod(1, 2),
    'a backend that is scaled to zero until it is called': behindAService({
      serviceRef: { name: 'gate' },
    }),
    'two failed runs, the last a moment ago': [
      parent,
      job('a', 20, 'Complete'),
      job('b', 3, 'Failed'),
      job('c', 1, 'Failed'),
    ],
    'a failed run that a newer one replaced': [
      parent,
      anvil({ ...child, age: 70, status: failedRun }),
      anvil({ ...child, name: 'newer', age: 30, status: { phase: 'Completed' } }),
    ],
    'an old revision': [
      parent,
      anvil({ ...child, age: 70, metadata: { labels: { revision: '1' } }, status: failed(60) }),
      anvil({ ...child, name: 'newer', age: 30, status: ready(29) }),
    ],
    'an owner that admits the trouble': [
      anvil({ status: failed(30) }),
      anvil({ ...child, status: failed(30) }),
    ],
    'its own failed owner': [
      anvil({ owner: 'Hammer/sledge', spec: { hammerRef: { name: 'sledge' } }, status: ready() }),
      anvil({ kind: 'Hammer', name: 'sledge', status: failed(30) }),
    ],
  },
});
