import { ago, anvil, ready } from '@/server/engine/testing/observations';
import { testRule } from '@/server/engine/testing/rule-table';

const deleting = (age, finalizers) => [
  anvil({ metadata: { deletionTimestamp: ago(age), finalizers }, status: ready() }),
];

testRule('stuck-deletion', {
  fires: {
    'a finalizer that stays': [
      'held by finalizer forge.example/quench',
      deleting(20, ['forge.example/quench']),
    ],
  },
  staysQuiet: {
    'a recent deletion': deleting(5, ['forge.example/quench']),
    'no finalizer': deleting(20, []),
  },
});
