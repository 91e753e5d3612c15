import { anvil, anvilKind, condition, logged, ready } from '@/server/engine/testing/observations';
import { testRule } from '@/server/engine/testing/rule-table';

const sibling = anvil({ name: 'south', status: ready() });

const running = (jobStatus) => [
  anvil({ status: { restarts: 1 } }),
  anvil({
    kind: 'Job',
    apiVersion: 'batch/v1',
    name: 'work',
    owner: 'Anvil/north',
    status: jobStatus,
  }),
  ...['south', 'east'].map((name) =>
    anvil({ name, status: { conditions: [condition('Completed', 'True', 90)] } }),
  ),
];

testRule('silent-status', {
  fires: {
    'a status that lost its conditions, and kept the rest': [
      'Was ready, and now reports no state',
      [
        anvil({ status: { ...ready(), address: 'a' }, watched: 60 }),
        anvil({ status: { conditions: [], address: 'a' }, watched: 30 }),
      ],
    ],
    'a run with no state, whose work is over': [
      'Reports no state',
      running({ conditions: [condition('Complete', 'True', 60)] }),
    ],
    'siblings whose conditions cannot be read': [
      'others of its kind have one',
      [
        anvil(),
        ...['south', 'east'].map((name) =>
          anvil({ name, status: { conditions: [condition('Purple', 'True', 600)] } }),
        ),
      ],
    ],
    'a status that holds no state': [
      'Reports no state',
      [
        anvil({ status: { observedGeneration: 1 } }),
        anvil({ name: 'south', status: ready() }),
        anvil({ name: 'west', status: ready() }),
      ],
    ],
    'siblings that report': ['others of its kind have one', [anvil(), sibling]],
    'most of its kind reporting, whatever their specs': [
      'others of its kind have one',
      [anvil({ spec: { heat: 1 } }), sibling, anvil({ name: 'west', status: ready() })],
    ],
    'a finalizer from its controller, and a CRD with a state': [
      'has begun work on it',
      [anvilKind(true, true), anvil({ metadata: { finalizers: ['forge.example/quench'] } })],
    ],
    'errors that go on': [
      'has logged errors',
      [anvil(), logged('error', 'Reconciler error', [20, 10, 1])],
    ],
    'a status that was removed': ['lost it', [anvil({ status: ready() }), anvil({ watched: 10 })]],
  },
  hints: {
    'one sibling with another kind of spec': [anvil({ spec: { type: 'mirror' } }), sibling],
    'errors that ended long ago': [anvil(), logged('error', 'Reconciler error', [20])],
  },
  isPending: { 'a new resource': [anvil({ age: 2 }), sibling] },
  staysQuiet: {
    'a status from which the denial of a failure was removed': [
      anvil({ status: { conditions: [condition('Degraded', 'False', 60)], id: 'a' }, watched: 60 }),
      anvil({ status: { id: 'a' }, watched: 30 }),
    ],
    'a sibling whose status holds nothing but an error': [
      anvil(),
      anvil({ name: 'south', status: { error: 'the furnace is cold' } }),
    ],
    'a status from which a failure was removed': [
      anvil({
        status: { conditions: [condition('Failed', 'True', 60)], address: 'a' },
        watched: 60,
      }),
      anvil({ status: { address: 'a' }, watched: 30 }),
    ],
    'a run with no state, whose work goes on': running({ active: 1 }),
    'a controller that says it is paused': [
      anvil(),
      sibling,
      logged('info', 'Reconciliation is paused', [20]),
    ],
    'a resource in another shard': [
      anvil({ metadata: { labels: { 'forge.example/shard': 'b' } } }),
      sibling,
    ],
    'a declared status, and a mention in the log': [
      anvilKind(true),
      anvil(),
      logged('info', 'Start reconciling', [20]),
    ],
    'siblings whose statuses hold no state': [
      anvil(),
      anvil({ name: 'south', status: { usedBy: 'west' } }),
    ],
    'a kind with no status': [anvilKind(false), anvil(), logged('error', 'Reconciler error', [20])],
    'a declared status that nobody works on': [anvilKind(true), anvil()],
    'a resource meant for another controller': [anvil({ spec: { className: 'other' } }), sibling],
  },
});
