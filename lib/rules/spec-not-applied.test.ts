import { ago, anvil, progressing, ready } from '@/server/engine/testing/observations';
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

const asking = (spec, status = {}) =>
  anvil({ generation: 2, spec, status: { ...ready(), ...status } });
const runs = (name, image, replicas = 3, updateStrategy = {}) =>
  anvil({
    kind: 'StatefulSet',
    apiVersion: 'apps/v1',
    name,
    owner: 'Anvil/north',
    spec: {
      replicas,
      updateStrategy,
      template: { spec: { containers: [{ name: 'main', image }] } },
    },
    status: { replicas: 3, readyReplicas: 3 },
  });

const scaling = (name, asked, replicas, status = ready()) => [
  anvil({ name, spec: { replicas: asked }, status }),
  anvil({
    kind: 'Deployment',
    apiVersion: 'apps/v1',
    name: `${name}-furnace`,
    owner: `Anvil/${name}`,
    spec: { replicas },
    status: { replicas, readyReplicas: replicas },
  }),
];

const halfway = (readyFor, age = 6000, partition = 0) => [
  asking({ image: 'forge:2' }),
  runs('north', 'forge:2', 3, { rollingUpdate: { partition } }),
  ...['forge:1', 'forge:2'].map((image, index) =>
    anvil({
      kind: 'Pod',
      apiVersion: 'v1',
      name: `north-${index}`,
      age: index === 0 ? 6000 : age,
      metadata: {
        ownerReferences: [{ apiVersion: 'apps/v1', kind: 'StatefulSet', name: 'north' }],
      },
      spec: { containers: [{ name: 'main', image }] },
      status: { phase: 'Running', ...ready(index === 0 ? 600 : readyFor) },
    }),
  ),
];

testRule('spec-not-applied', {
  fires: {
    'a rollout that stopped halfway': ['only some of its pods run', halfway(120)],
    'a count in a named item of a list': [
      'spec.sets[0].size asks for 2',
      [asking({ sets: [{ name: 'a', size: 2 }] }), runs('north-a', 'forge:1')],
    ],
    'a count that its only workload follows for a sibling': [
      'spec.replicas asks for 6',
      [...scaling('north', 6, 2), ...scaling('south', 3, 3)],
    ],
    'a count that differs, with a status that names no state': [
      'spec.replicas asks for 6',
      [...scaling('north', 6, 2, { address: 'a' }), ...scaling('south', 3, 3)],
    ],
    'many attempts to sync, the last a moment ago': [
      'stays out of sync',
      [anvil({ status: { ...ready(1), sync: { status: 'OutOfSync', healAttemptsCount: 50 } } })],
    ],
    'another tag of its image in the status': [
      'its status has forge:1',
      [asking({ image: 'forge:2' }, { image: 'forge:1' })],
    ],
    'a version that no tag has': [
      'spec.version asks for 8.14',
      [asking({ version: '8.14' }), runs('north', 'forge:8.12.0')],
    ],
    'a count under another name': [
      'spec.size asks for 5',
      [asking({ size: 5 }), runs('north', 'forge:1')],
    ],
    'the count of a part': [
      'spec.horn.replicas asks for 2',
      [asking({ horn: { replicas: 2 } }), runs('north-horn', 'forge:1')],
    ],
    'a version just before that of an edited spec': [
      'its status has 15.4',
      [
        asking(
          { forProvider: { engineVersion: '16.2' } },
          { atProvider: { engineVersion: '15.4' } },
        ),
      ],
    ],
    'a version that its own status is heading for': [
      'status.desiredVersion asks for 4.2',
      [asking({}, { desiredVersion: '4.2', currentVersion: '4.1' })],
    ],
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
    'a count that differs in its only workload, beside a sibling with one replica': [
      ...scaling('north', 6, 2),
      ...scaling('south', 1, 1),
    ],
    "a version that may be the operator's own": [versioned('2.1.0', { version: '0.9.0' })],
    'a count that its only workload does not have': withWorkload({ replicas: 3 }, 'furnace:1', 2),
  },
  isPending: {
    'a sync that has only just begun': [
      anvil({
        status: { ...ready(), sync: { status: 'OutOfSync' }, operation: { startedAt: ago(2) } },
      }),
    ],
    'a rollout that has just replaced a pod': halfway(120, 1),
    'a rollout that is halfway, and moving': halfway(2),
    'a slow upgrade, of which a member has just become ready': [
      versioned('2.1.0', { currentVersion: '2.0.4' }, { writes: { kubectl: 50 } }),
      anvil({ kind: 'Hammer', name: 'first', owner: 'Anvil/north', status: ready(3) }),
    ],
    'a fresh edit': [versioned('2.1.0', { currentVersion: '2.0.4' }, { writes: { kubectl: 5 } })],
  },
  staysQuiet: {
    'a rollout that a partition holds halfway': halfway(120, 6000, 1),
    'a phase that cannot be read, and may tell of the upgrade': [
      anvil({ spec: { version: '2.1.0' }, status: { phase: 'Quiesce', currentVersion: '2.0.4' } }),
    ],
    'parts whose images differ only in their tag': [
      asking({ horn: { image: 'forge:1-horn' }, backup: { image: 'forge:1-backup' } }),
      runs('north-horn', 'forge:1-horn'),
    ],
    'the count of a part that is switched off': [
      asking({ horn: { enabled: false, replicas: 2 } }),
      runs('north-horn', 'forge:1'),
    ],
    'a version that is a part of the tag': [
      asking({ version: '3.6.0' }),
      runs('north', 'forge:3.5-core-3.6.0'),
    ],
    'a tag that is the version of something else': [
      asking({ version: '8.14' }),
      runs('north', 'exporter:1.7.0'),
    ],
    'a size that is not a count of members': [asking({ size: 50 }), runs('north', 'forge:1', 1)],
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
