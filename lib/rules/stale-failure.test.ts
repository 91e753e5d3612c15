import {
  ago,
  anvil,
  condition,
  failed,
  logged,
  ready,
  secret,
} from '@/server/engine/testing/observations';
import { testRule } from '@/server/engine/testing/rule-table';

const blaming = anvil({ status: failed(120, 'secrets "bellows" not found') });
const errors = (...ages) => logged('error', 'cannot light the furnace', ages);
const passes = logged('info', 'Successfully reconciled', [60, 30, 5]);

const producer = anvil({ spec: { outputSecretRef: { name: 'ingot' } }, status: failed(120) });

const degraded = (message) =>
  anvil({
    spec: { secretName: 'bellows' },
    status: {
      conditions: [
        condition('Ready', 'False', 120),
        { ...condition('Degraded', 'True', 120), message },
      ],
    },
  });

const recovered = anvil({
  kind: 'Hammer',
  name: 'sledge',
  owner: 'Anvil/north',
  status: ready(60),
});

const invalid = (message) => ({
  conditions: [condition('Ready', 'False', 120, { reason: 'InvalidSpec', message })],
});

const connecting = (written) => [
  anvil({
    spec: { hammerRef: { name: 'sledge' } },
    writes: { 'forge/status': written },
    status: failed(120, 'Error connecting to Hammer'),
  }),
  anvil({ kind: 'Hammer', name: 'sledge', status: ready(100) }),
];

const unexplained = (created) => [
  anvil({
    spec: { secretName: 'bellows' },
    status: { state: 'ConfigError' },
    writes: { 'forge/status': 120 },
  }),
  logged('error', 'Secret "bellows" not found', [120]),
  secret('bellows', { age: created }),
];

testRule('stale-failure', {
  fires: {
    'a Secret that its last logged error could not find': [
      'its last error blames, exists now',
      unexplained(60),
    ],
    'a conflict, after which all that it owns became ready': [
      'all that it owns has become ready',
      [anvil({ status: failed(120, 'the object has been modified') }), recovered],
    ],
    'a failed connection to something that has become ready since': [
      'which it blames, is ready now',
      connecting(120),
    ],
    'a Secret that it names in another namespace': [
      'Secret yard/bellows, which it blames',
      [
        anvil({
          spec: { secretRef: { name: 'bellows', namespace: 'yard' } },
          status: failed(120, 'secrets "bellows" not found'),
        }),
        secret('bellows', { namespace: 'yard', age: 60 }),
      ],
    ],
    'a Service that it could not call, and that has come since': [
      'Service smithy/coal, which it blames',
      [
        anvil({ status: invalid('no answer from coal://coal:4222') }),
        anvil({ kind: 'Service', apiVersion: 'v1', name: 'coal', age: 60 }),
      ],
    ],
    'a passing error, and good passes since': [
      'has succeeded since',
      [anvil({ status: invalid('dial tcp: connection refused') }), passes],
    ],
    'a failed reconcile, and good ones since': [
      'has succeeded since',
      [anvil({ status: failed(120) }), passes],
    ],
    'a later success in its own status': [
      'records a later success',
      [anvil({ status: { ...failed(120), lastSuccessfulTime: ago(60) } })],
    ],
    'a failure with no message, and parts that have come up': [
      'all that it owns',
      [anvil({ writes: { 'forge/status': 120 }, status: { phase: 'CreateFailed' } }), recovered],
    ],
    'an object that it names in words of its own': [
      'which it blames, exists now',
      [
        anvil({
          spec: { secretName: 'bellows' },
          status: invalid('no use can be made of bellows'),
          writes: { 'forge/status': 120 },
        }),
        secret('bellows', { age: 60 }),
      ],
    ],
    'a kind that another of its conditions finds missing': [
      'Secret smithy/bellows, which it blames, exists now',
      [degraded('Missing furnace secret'), secret('bellows', { age: 60 })],
    ],
    'a Secret of its own made since': [
      'its output Secret smithy/mould',
      [
        anvil({ status: failed(120) }),
        secret('mould', { age: 60, owner: 'Anvil/north' }),
        errors(120),
      ],
    ],
    'something that it blames by its kind': [
      'Hammer smithy/sledge, which it blames',
      [
        anvil({ spec: { hammerRef: { name: 'sledge' } }, status: failed(120, 'Hammer not ready') }),
        anvil({ kind: 'Hammer', name: 'sledge', status: ready(60) }),
      ],
    ],
    'a failed sync, and good ones since': [
      'has succeeded since',
      [anvil({ status: { phase: 'SyncFailed' } }), passes],
    ],
    'a child that has become ready since': [
      'Hammer smithy/sledge, which it blames, is ready',
      [
        anvil({ status: failed(120, 'hammer sledge is unavailable') }),
        anvil({ kind: 'Hammer', name: 'sledge', owner: 'Anvil/north', status: ready(60) }),
      ],
    ],
    'an output made since': [
      'its output Secret smithy/ingot',
      [producer, secret('ingot', { age: 60 }), errors(120)],
    ],
    'successes after the errors ended': [
      'its controller has succeeded since',
      [anvil({ status: failed(120) }), errors(120, 100), passes],
    ],
    'a Secret that has come since': [
      'Secret smithy/bellows, which it blames, exists now',
      [blaming, secret('bellows', { age: 60 })],
    ],
    'a host that a Service has come to answer for': [
      'Service smithy/coal, which it blames, exists now',
      [
        anvil({ status: failed(120, 'dial tcp: lookup coal on 10.0.0.10:53: no such host') }),
        anvil({ kind: 'Service', apiVersion: 'v1', name: 'coal', age: 60 }),
      ],
    ],
    'parts that have all recovered': [
      'all that it owns has become ready since',
      [
        anvil({ status: failed(120, 'the runtime is not ready') }),
        anvil({ kind: 'Hammer', name: 'sledge', owner: 'Anvil/north', status: ready(60) }),
      ],
    ],
    'pods that crashed, and parts that have recovered': [
      'all that it owns has become ready since',
      [anvil({ status: failed(120, '2 pods keep crashing') }), recovered],
    ],
    'a workload that only its reason blames': [
      'all that it owns has become ready since',
      [
        anvil({
          status: {
            phase: 'Failed',
            conditions: [condition('Ready', 'False', 120, { reason: 'StatefulSetNotReady' })],
          },
        }),
        recovered,
      ],
    ],
    'an obstacle that has gone': [
      'which it says is in the way',
      [anvil({ status: failed(120, 'secrets "ingot" already exists') }), secret('tongs')],
    ],
  },
  hints: {
    'a failure with no message, and a part that restarted a day later': [
      anvil({ writes: { 'forge/status': 1500 }, status: { phase: 'Failed' } }),
      recovered,
    ],
    'a failure with no message, and a pod that was replaced': [
      anvil({ writes: { 'forge/status': 120 }, status: { phase: 'Failed' } }),
      anvil({
        kind: 'Pod',
        apiVersion: 'v1',
        name: 'x',
        owner: 'Anvil/north',
        age: 91,
        status: ready(90),
      }),
    ],
  },
  isPending: { 'a Secret that came a moment ago': [blaming, secret('bellows', { age: 5 })] },
  staysQuiet: {
    'a logged error about a Secret that existed at the time': unexplained(600),
    'a failed connection that was reported again after that became ready': connecting(30),
    'a complaint about a Secret that was created after it first failed': [
      anvil({ spec: { secretName: 'bellows' }, status: invalid('bellows was rejected') }),
      secret('bellows', { age: 60 }),
    ],
    'a key that is absent from a Secret created since': [
      anvil({
        spec: { secretName: 'bellows' },
        status: invalid('key "air" not found in "bellows"'),
      }),
      secret('bellows', { age: 60 }),
    ],
    'backups that go on while it fails': [
      anvil({ status: { ...failed(120), lastSuccessfulBackup: ago(60) } }),
    ],
    'a passing error that each pass reports again': [
      anvil({ status: { ...invalid('connection refused'), lastProbeTime: ago(5) } }),
      passes,
    ],
    'a passing error that its parts have nothing to do with': [
      anvil({ status: invalid('connection refused') }),
      recovered,
    ],
    'the success of one member': [
      anvil({ status: failed(120) }),
      logged('info', 'Replica db-2 is ready', [60]),
    ],
    'something missing inside a new Secret': [
      degraded('Missing token in secret'),
      secret('bellows', { age: 60 }),
    ],
    'an output from before it failed': [producer, secret('ingot', { age: 200 }), errors(120)],
    'a refused update of a workload that is well': [
      anvil({ status: failed(120, 'failed to update StatefulSet: field is immutable') }),
      recovered,
    ],
    'errors that go on': [anvil({ status: failed(120) }), errors(120, 2), passes],
    'passes that end well while it honestly fails': [anvil({ status: invalid('too hot') }), passes],
    'a Secret that is still absent': [blaming, secret('tongs')],
    'a finished run': [
      anvil({ status: { phase: 'Failed', completionTime: ago(120) } }),
      errors(120),
      passes,
    ],
  },
});
