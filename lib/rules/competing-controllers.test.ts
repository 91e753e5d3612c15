import {
  anvil,
  event,
  logged,
  OPERATOR_POD,
  operatorPod,
  ready,
} from '@/server/engine/testing/observations';
import { onlyAsCapture, testRule } from '@/server/engine/testing/rule-table';

const subject = anvil({ status: ready() });
const work = (ages, pod) => logged('info', 'Checking the heat', ages, { pod });
const SECOND_POD = 'old-forge-operator-5d4b9c7f68-w9hzt';
const ID = '7c1d0a52-6b1e-4c0f-9d55-3e2f8a9b1c44';
const site = (anvilID, ages, spec) => [
  anvil({ spec, status: { ...ready(), anvilID } }),
  work(ages),
];

const REPLICA = 'forge-operator-7d9c8b6f54-x7m2q';
const making = (ages, pod) => logged('info', 'Creating a mould', ages, { pod });
const turns = (ages) =>
  ages.map((age, turn) =>
    anvil({
      spec: { heat: turn % 2 },
      writes: { [turn % 2 ? 'fan-controller' : 'git-controller']: age },
      watched: age,
    }),
  );

function reported(reportingInstance, first) {
  const { object, ...seen } = event('Normal', 'Heated', 'it was heated', [first, first - 18, 9]);
  const metadata = { ...object.metadata, name: reportingInstance };
  return { ...seen, object: { ...object, metadata, reportingInstance } };
}

const conflicts = (ages, pod) =>
  logged(
    'error',
    'the object has been modified; please apply your changes to the latest version',
    ages,
    { pod },
  );

testRule('competing-controllers', {
  fires: {
    'two pods that log nothing but conflicts': [
      'Two controllers are reconciling it',
      [subject, conflicts([20, 16, 12, 8, 4]), conflicts([19, 15, 11, 7, 3], REPLICA)],
    ],
    'Events from two installations': [
      'Two controllers are reconciling it',
      [subject, reported(OPERATOR_POD, 20), reported(SECOND_POD, 19)],
    ],
    'two replicas that make the same things': [
      'Two controllers are reconciling it',
      [subject, making([20, 10, 2]), making([19, 9, 1], REPLICA)],
    ],
    'a tug of war over a field': ['keep overwriting spec.heat', turns([30, 25, 20, 15, 10, 5])],
    'two clusters with one serial number': [
      'this one and site-1',
      { clusters: [site('88123456', [20, 10, 2]), site('88123456', [19, 9, 1])] },
    ],
    'two installations': [
      'Two controllers are reconciling it',
      [subject, work([20, 10, 2]), work([19, 9, 1], SECOND_POD)],
    ],
    'two clusters': [
      'Two clusters, this one and site-1, are both reconciling',
      { clusters: [site(ID, [20, 10, 2]), site(ID, [19, 9, 1])] },
    ],
  },
  staysQuiet: {
    'two workloads that share it, and log nothing but conflicts': [
      subject,
      conflicts([20, 16, 12, 8, 4]),
      conflicts([19, 15, 11, 7, 3], SECOND_POD),
    ],
    'two pods with a few conflicts each': [
      subject,
      conflicts([20, 4]),
      conflicts([19, 3], REPLICA),
    ],
    'a copy that only observes': {
      clusters: [site(ID, [20, 10, 2]), site(ID, [19, 9, 1], { managementPolicies: ['Observe'] })],
    },
    'Events from two nodes': [subject, reported('node-a', 20), reported('node-b', 19)],
    'agents whose writes collide': [
      subject,
      ...['forge-agent-k2vqp', 'forge-agent-x7m2q'].flatMap((pod, turn) => [
        work([20 - turn, 2 - turn], pod),
        logged('error', 'the object has been modified', [10], { pod }),
      ]),
    ],
    'two replicas that only look': [subject, work([20, 10, 2]), work([19, 9, 1], REPLICA)],
    'agents on two nodes': [
      subject,
      making([20, 10, 2], 'forge-agent-k2vqp'),
      making([19, 9, 1], 'forge-agent-x7m2q'),
    ],
    'one change that was undone': turns([30, 25, 20]),
    'a small number that any site may have': {
      clusters: [site('12', [20, 10, 2]), site('12', [19, 9, 1])],
    },
    'a second replica that has been deleted': onlyAsCapture([
      subject,
      operatorPod(ready()),
      making([20, 10, 2]),
      making([19, 9, 1], REPLICA),
    ]),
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
