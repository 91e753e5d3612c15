import {
  ago,
  anvil,
  anvilKind,
  condition,
  GROUP,
  lease,
  logged,
  operatorPod,
  permission,
  ready,
} from '@/server/engine/testing/observations';
import { testRule } from '@/server/engine/testing/rule-table';

const subject = anvil({ status: ready() });
const running = operatorPod({ phase: 'Running', ...ready() });
const crashing = (age) =>
  operatorPod({ phase: 'Running', conditions: [condition('Ready', 'False', age)] });
/** Its last run lasted three seconds, and ended that many minutes ago. */
const restarting = (exited, state) =>
  operatorPod({
    phase: 'Running',
    conditions: [condition('Ready', state.running ? 'True' : 'False', Math.min(exited, 0.1))],
    containerStatuses: [
      {
        name: 'manager',
        restartCount: 40,
        state,
        lastState: { terminated: { startedAt: ago(exited + 0.05), finishedAt: ago(exited) } },
      },
    ],
  });
const backingOff = (length) => ({
  waiting: {
    reason: 'CrashLoopBackOff',
    message: `back-off ${length} restarting failed container`,
  },
});
const refused = logged(
  'error',
  'failed to list *v1.Anvil: anvils.forge.example is forbidden',
  [9, 6, 3, 1],
  { about: {} },
);
const scaledDown = anvil({
  kind: 'Deployment',
  apiVersion: 'apps/v1',
  name: 'forge-operator',
  spec: { replicas: 0 },
  writes: { kubectl: 10 },
});

const statusRefused = logged(
  'error',
  'anvils.forge.example "north" is forbidden: User "system:serviceaccount:smithy:forge" cannot patch resource "anvils/status" in API group "forge.example" in the namespace "smithy"',
  [9, 6, 3],
);
const paused = (age) =>
  anvil({
    spec: { suspend: true },
    writes: { kubectl: age },
    owns: { kubectl: 'suspend' },
    status: ready(),
  });
const unanswered = (name) =>
  anvil({
    name,
    generation: 2,
    writes: { kubectl: 8 },
    status: { ...ready(), observedGeneration: 1 },
  });

const onlyObserving = (generation) => [
  anvil({ generation, status: { observedGeneration: 1, address: '10.0.0.1' } }),
  crashing(10),
];

testRule('controller-down', {
  fires: {
    'an edit that waits, in a kind with no state': ['its controller', onlyObserving(2)],
    'an operator named after the kind and the start of its domain': [
      'anvil-operator has no ready pod',
      [
        anvil({ apiVersion: 'anvilworks.io/v1', status: ready() }),
        operatorPod(
          { phase: 'Running', conditions: [condition('Ready', 'False', 10)] },
          'anvil-operator-7d9c8b6f54-x7m2q',
        ),
      ],
    ],
    'a log alone, named after the kind, whose credentials are refused': [
      'cannot list what it watches',
      [
        subject,
        logged('error', 'failed to list *v1.Anvil: Unauthorized', [9, 6, 3, 1], {
          about: {},
          pod: 'anvil-manager-0',
        }),
      ],
    ],
    'a log alone, in which this kind is refused': [
      'cannot list what it watches',
      [
        subject,
        logged(
          'error',
          'failed to list *v1.Anvil: anvils.forge.example is forbidden',
          [9, 6, 3, 1],
          { about: {}, pod: 'metal-operator-0' },
        ),
      ],
    ],
    'this kind refused while it works on another': [
      'cannot list what it watches',
      [
        subject,
        running,
        refused,
        anvil({ kind: 'Hammer', name: 'sledge' }),
        logged('info', 'Start reconciling', [2], { about: { key: 'smithy/sledge' } }),
      ],
    ],
    'an operator named after the domain of its group': [
      'forge-operator has no ready pod',
      [anvil({ apiVersion: 'tools.forge.io/v1', status: ready() }), crashing(10)],
    ],
    'a crashing pod': [
      'its controller smithy/forge-operator has no ready pod',
      [subject, crashing(10)],
    ],
    'a Deployment scaled to zero': ['is scaled to zero', [subject, scaledDown]],
    'an expired Lease': ['stopped renewing its Lease', [subject, running, lease(10)]],
    'lists that are refused': ['cannot list what it watches', [subject, running, refused]],
    'a crash loop since it was installed': [
      'Has no status, and its controller',
      [anvilKind(true), anvil(), crashing(10)],
    ],
    'a crash loop since it was installed, with no CRD in sight': [
      'Has no status, and its controller',
      [anvil(), ...permission([GROUP], ['anvils/status']), crashing(10)],
    ],
    'a pause that it has not seen': ['Was suspended', [paused(5), crashing(10)]],
    'a finalizer that it cannot remove': [
      'Waits for its finalizer',
      [
        anvil({ metadata: { deletionTimestamp: ago(3), finalizers: ['forge.example/quench'] } }),
        crashing(10),
      ],
    ],
    'a status that it may not write': [
      'is forbidden to write anvils/status',
      [subject, running, statusRefused],
    ],
    'a crash loop whose pod was ready a moment ago': [
      'keeps crashing',
      [subject, restarting(0.1, backingOff('2m40s'))],
    ],
    'a crash loop in the moment in which it runs, and holds the Lease': [
      'keeps crashing',
      [subject, restarting(2.7, { running: { startedAt: ago(0.05) } }), lease(0.02)],
    ],
    'edits that pile up, with no Lease': [
      'has stopped answering',
      [unanswered('north'), unanswered('south'), running],
    ],
    'several Leases of one frozen pod': [
      'stopped renewing its Lease',
      [
        subject,
        running,
        lease(10),
        anvil({ ...lease(10).object, kind: 'Lease', name: 'second', metadata: {} }),
      ],
    ],
  },
  isPending: {
    'a restart': [subject, crashing(1)],
    'a second crash, after many old restarts': [subject, restarting(0.1, backingOff('10s'))],
  },
  staysQuiet: {
    'a kind with no state, whose last edit was seen': onlyObserving(1),
    "a workload that the operator runs, under the product's name": [
      subject,
      anvil({
        kind: 'Deployment',
        apiVersion: 'apps/v1',
        name: 'forge',
        owner: 'Anvil/north',
        spec: { replicas: 0 },
        writes: { kubectl: 10 },
      }),
    ],
    'a crash loop that has ended': [subject, restarting(4, { running: { startedAt: ago(1) } })],
    'a status that is written while it is scaled to zero': [
      anvil({ status: ready(), writes: { 'manager/status': 2 } }),
      scaledDown,
    ],
    'a running controller': [subject, running, lease(0.1)],
    'the Lease of a pod that was deleted': [
      subject,
      running,
      lease(10, 'forge-operator-5c7b9d8f64-b2zzq'),
    ],
    'a pause that it took in before it went down': [paused(30), crashing(10)],
    configuration: [anvilKind(false), anvil(), crashing(10)],
    'one edit that waits': [unanswered('north'), running],
    'a refused status write, and a good one since': [
      anvil({ status: ready(), writes: { 'manager/status': 2 } }),
      running,
      statusRefused,
    ],
    'a second replica that is ready': [
      subject,
      crashing(10),
      operatorPod(ready(), 'forge-operator-7d9c8b6f54-x7m2q'),
    ],
    'an unready pod that still leads': [subject, crashing(10), lease(0.1)],
    'refused lists while it works on': [
      subject,
      running,
      refused,
      logged('info', 'Start reconciling', [2]),
    ],
    'a finished run': [
      anvil({ status: { phase: 'Completed', completionTime: ago(90) } }),
      crashing(10),
    ],
  },
});
