import { ago, anvil, event, ready } from '@/server/engine/testing/observations';
import { testRule } from '@/server/engine/testing/rule-table';

const deleting = (age, finalizers) => [
  anvil({ metadata: { deletionTimestamp: ago(age), finalizers }, status: ready() }),
];

const held = deleting(20, ['forge.example/quench']);
const child = (age) =>
  anvil({ name: 'part', owner: 'Anvil/north', metadata: { deletionTimestamp: ago(age) } });

testRule('stuck-deletion', {
  fires: {
    'a child that does not go either': ['held by finalizer', [...held, child(19)]],
    'a finalizer that stays': [
      'held by finalizer forge.example/quench',
      deleting(20, ['forge.example/quench']),
    ],
  },
  staysQuiet: {
    'a turn to its next child': [...held, child(2)],
    'a new figure in an event': [...held, event('Normal', 'Draining', '7 of 9 evicted', [1, 1, 1])],
    'a recent deletion': deleting(5, ['forge.example/quench']),
    'no finalizer': deleting(20, []),
  },
});
