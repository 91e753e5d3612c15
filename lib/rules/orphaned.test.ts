import { ago, anvil, GROUP, ready } from '@/server/engine/testing/observations';
import { onlyAsCapture, testRule } from '@/server/engine/testing/rule-table';

const owned = (shape = {}) => anvil({ owner: 'Hammer/sledge', status: ready(), ...shape });
const hammer = (name) => anvil({ kind: 'Hammer', name, age: 60 });
const reference = (name, uid) => ({ apiVersion: `${GROUP}/v1`, kind: 'Hammer', name, uid });

testRule('orphaned', {
  fires: {
    'a status that only lists what it holds': [
      'its owner Hammer smithy/sledge',
      [owned({ status: { address: '10.0.0.1' } }), hammer('claw')],
    ],
    'an owner that has gone': ['its owner Hammer smithy/sledge', [owned(), hammer('claw')]],
    'an owner that was made anew': [
      'its owner Hammer smithy/sledge',
      [
        owned({ metadata: { ownerReferences: [reference('sledge', 'earlier')] } }),
        hammer('sledge'),
      ],
    ],
  },
  isPending: { 'a new resource whose owner is not seen': [owned({ age: 1 }), hammer('claw')] },
  staysQuiet: {
    'a workload whose label names a resource in another namespace': {
      isOnlyACapture: true,
      profile: { match: { group: 'apps', kinds: ['Deployment'], labels: { judged: 'yes' } } },
      clusters: [
        [
          hammer('claw'),
          anvil({
            kind: 'Deployment',
            apiVersion: 'apps/v1',
            metadata: { labels: { judged: 'yes', 'forge.example/hammer': 'north' } },
            spec: { replicas: 1 },
            status: { replicas: 1, readyReplicas: 1 },
          }),
        ],
      ],
    },
    'an owner that exists': [owned(), hammer('sledge')],
    'one of two owners that has gone': [
      owned({ metadata: { ownerReferences: [reference('sledge'), reference('claw')] } }),
      hammer('claw'),
    ],
    "a capture with no list of the owner's kind": onlyAsCapture([owned()]),
    'a finished run': [
      owned({ status: { phase: 'Completed', completionTime: ago(90) } }),
      hammer('claw'),
    ],
  },
});
