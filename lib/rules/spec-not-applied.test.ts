import { anvil, progressing, ready } from '@/server/engine/testing/observations';
import { testRule } from '@/server/engine/testing/rule-table';

const versioned = (wanted, status, shape = {}) =>
  anvil({ spec: { version: wanted }, status: { ...ready(), ...status }, ...shape });
const withWorkload = (spec, image, replicas = 1, name = 'furnace') => [
  anvil({ spec, status: ready() }),
  anvil({
    kind: 'Deployment',
    apiVersion: 'apps/v1',
    name,
    owner: 'Anvil/north',
    spec: { replicas, template: { spec: { containers: [{ image }] } } },
    status: { replicas, readyReplicas: replicas, updatedReplicas: replicas },
  }),
];

testRule('spec-not-applied', {
  fires: {
    'a running version that is older': [
      'spec.version asks for 2.1.0, and its status has 2.0.4',
      [versioned('2.1.0', { currentVersion: '2.0.4' })],
    ],
    'a version that follows the spec for its siblings': [
      'asks for 2.1.0',
      [
        versioned('2.1.0', { version: '2.0.4' }),
        versioned('2.0.4', { version: '2.0.4' }, { name: 'south' }),
      ],
    ],
    'an image that its workload does not run': [
      'the image example.org/furnace:2',
      withWorkload({ image: 'example.org/furnace:2' }, 'example.org/furnace:1'),
    ],
    'an image that is given as a repository and a tag': [
      'the image example.org/furnace:2',
      withWorkload(
        { image: { repository: 'example.org/furnace', tag: '2' } },
        'example.org/furnace:1',
      ),
    ],
    'fewer replicas in its status': [
      'asks for 5, and its status has 3',
      [anvil({ spec: { replicas: 5 }, status: { ...ready(), replicas: 3 } })],
    ],
    'fewer replicas in the workload of its name': [
      'spec.replicas asks for 5',
      withWorkload({ replicas: 5 }, 'furnace:1', 3, 'north'),
    ],
    'a status that says it is out of sync': [
      'stays out of sync',
      [anvil({ status: { health: { status: 'Healthy' }, sync: { status: 'OutOfSync' } } })],
    ],
  },
  hints: {
    "a version that may be the operator's own": [versioned('2.1.0', { version: '0.9.0' })],
    'a count that its only workload does not have': withWorkload({ replicas: 3 }, 'furnace:1', 2),
  },
  isPending: {
    'a fresh edit': [versioned('2.1.0', { currentVersion: '2.0.4' }, { writes: { kubectl: 5 } })],
  },
  staysQuiet: {
    'a version that names only a series': [versioned('2.1', { currentVersion: 'v2.1.7' })],
    'a version that upgrades itself': [
      anvil({
        spec: { version: '2.1.0', autoMinorVersionUpgrade: true },
        status: { ...ready(), currentVersion: '2.1.7' },
      }),
    ],
    'a count that an autoscaler sets': withWorkload(
      { replicas: 5, autoscaling: { enabled: true } },
      'furnace:1',
      3,
      'north',
    ),
    'a version that cannot be compared': [versioned('latest', { currentVersion: '2.1.7' })],
    'an upgrade that it reports': [
      versioned('2.1.0', { ...progressing(60), currentVersion: '2.0.4' }),
    ],
    'an image that is run by its digest': withWorkload(
      { image: 'furnace:2' },
      'furnace@sha256:ab12',
    ),
    'a workload with another image altogether': withWorkload({ image: 'furnace:2' }, 'proxy:1'),
  },
});
