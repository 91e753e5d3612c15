import {
  ago,
  anvil,
  condition,
  lease,
  logged,
  operatorPod,
  ready,
} from '@/server/engine/testing/observations';
import { testRule } from '@/server/engine/testing/rule-table';

const subject = anvil({ status: ready() });
const running = operatorPod({ phase: 'Running', ...ready() });
const crashing = (age) =>
  operatorPod({ phase: 'Running', conditions: [condition('Ready', 'False', age)] });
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

testRule('controller-down', {
  fires: {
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
  },
  staysQuiet: {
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
    'a running controller': [subject, running, lease(0.1)],
    'a restart': [subject, crashing(1)],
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
