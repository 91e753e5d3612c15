import { anvil, logged, ready } from '@/server/engine/testing/observations';
import { testRule } from '@/server/engine/testing/rule-table';

const subject = anvil({ status: ready() });
const work = (ages, pod) => logged('info', 'Checking the heat', ages, { pod });
const SECOND_POD = 'old-forge-5d4b9c7f68-w9hzt';
const ID = '7c1d0a52-6b1e-4c0f-9d55-3e2f8a9b1c44';
const site = (anvilID, ages, spec) => [
  anvil({ spec, status: { ...ready(), anvilID } }),
  work(ages),
];

testRule('competing-controllers', {
  fires: {
    'two installations': [
      'Two controllers are reconciling it',
      [subject, work([20, 10, 2]), work([19, 9, 1], SECOND_POD)],
    ],
    'two clusters': [
      'Cluster site-1 is reconciling the same thing',
      { clusters: [site(ID, [20, 10, 2]), site(ID, [19, 9, 1])] },
    ],
  },
  staysQuiet: {
    'a handover': [subject, work([20, 10]), work([11, 5, 1], SECOND_POD)],
    'two controllers with different jobs': [
      subject,
      work([20, 10, 2]),
      logged('info', 'Counting rivets', [19, 9, 1], { pod: SECOND_POD }),
    ],
    'one log saved twice': [subject, work([20, 10, 2]), work([20, 10, 2], SECOND_POD)],
    'copies that share only a name': {
      clusters: [site(ID, [20, 10, 2]), site(ID.replace('7c', '8d'), [19, 9, 1])],
    },
    'a copy that is suspended': {
      clusters: [site(ID, [20, 10, 2]), site(ID, [19, 9, 1], { suspend: true })],
    },
  },
});
