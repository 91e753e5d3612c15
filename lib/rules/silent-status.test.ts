import { anvil, anvilKind, logged, ready } from '@/server/engine/testing/observations';
import { testRule } from '@/server/engine/testing/rule-table';

const sibling = anvil({ name: 'south', status: ready() });

testRule('silent-status', {
  fires: {
    'siblings that report': ['others of its kind have one', [anvil(), sibling]],
    'a declared status and a controller at work': [
      'its CRD declares one',
      [anvilKind(true), anvil(), logged('info', 'Start reconciling', [20])],
    ],
    'logged errors': ['logs errors', [anvil(), logged('error', 'Reconciler error', [20])]],
    'a status that was removed': ['lost it', [anvil({ status: ready() }), anvil({ watched: 10 })]],
  },
  staysQuiet: {
    'a controller that says it is paused': [
      anvil(),
      sibling,
      logged('info', 'Reconciliation is paused', [20]),
    ],
    'a resource in another shard': [
      anvil({ metadata: { labels: { 'forge.example/shard': 'b' } } }),
      sibling,
    ],
    'a new resource': [anvil({ age: 2 }), sibling],
    'a kind with no status': [anvilKind(false), anvil(), logged('error', 'Reconciler error', [20])],
    'a declared status that nobody works on': [anvilKind(true), anvil()],
    'a resource meant for another controller': [anvil({ spec: { className: 'other' } }), sibling],
  },
});
