import { ago, anvil, condition, logged, ready } from '@/server/engine/testing/observations';
import { testRule } from '@/server/engine/testing/rule-table';

const owns = { 'kubectl-patch': 'suspend' };
const suspended = anvil({
  spec: { suspend: true },
  writes: { 'git-controller': 600, 'kubectl-patch': 30 },
  owns,
  status: ready(),
});
const resumed = (writes, spec = {}) => anvil({ spec, writes, status: ready(), watched: 20 });
const suspendedByHand = (spec) => [
  anvil({ spec, writes: { 'git-controller': 600 }, status: ready() }),
  anvil({
    spec: { suspend: true },
    writes: { 'git-controller': 600, 'kubectl-patch': 30 },
    owns,
    status: ready(),
    watched: 30,
  }),
];
const obeys = logged('info', 'Reconciliation is suspended for this object', [29, 21]);

testRule('suspend-ignored', {
  fires: {
    'members that are still being deleted much later': [
      'has gone on working',
      [suspended, logged('info', 'Deleting pod north-2', [5])],
    ],
    'work after a condition said that it was paused': [
      'has gone on working',
      [
        anvil({
          generation: 2,
          spec: { suspend: true },
          status: { conditions: [condition('Paused', 'True', 30)] },
        }),
        logged('info', 'Applied 3 changes', [10]),
      ],
    ],
    'work on one that was created suspended': [
      'has gone on working',
      [anvil({ spec: { suspend: true } }), logged('info', 'Applied 3 changes', [10])],
    ],
    'work while suspended': [
      'has gone on working',
      [suspended, logged('info', 'Applied 3 changes', [10])],
    ],
    'a run made while suspended': [
      'has gone on working',
      [suspended, anvil({ kind: 'Run', name: 'late', owner: 'Anvil/north', age: 10 })],
    ],
    'a controller that removed the switch': [
      'git-controller undid that',
      [suspended, resumed({ 'git-controller': 20 })],
    ],
    'a controller that put back the value from before': [
      'git-controller undid that',
      [
        ...suspendedByHand({ suspend: false }),
        resumed({ 'git-controller': 20 }, { suspend: false }),
      ],
    ],
    'the same, told only by the log and one revision': [
      'git-controller undid that',
      [
        anvil({ writes: { 'git-controller': 20 }, status: ready() }),
        obeys,
        logged('info', 'Checking the heat', [19.9, 10]),
      ],
    ],
  },
  hints: {
    'the removal of a suspension that had stood for a day': [
      anvil({ spec: { suspend: true }, writes: { 'kubectl-patch': 1500 }, owns, status: ready() }),
      resumed({ 'git-controller': 20 }),
    ],
  },
  staysQuiet: {
    'a commit that resumes what was suspended by hand': [
      ...suspendedByHand({}),
      resumed({ 'git-controller': 20 }, { suspend: false }),
    ],
    'members that are stopped one by one': [
      suspended,
      logged('info', 'Deleting pod north-2', [29, 25, 21]),
    ],
    'a pass that skips its work and ends as usual': [
      suspended,
      logged('info', 'Skipping the update', [10]),
      logged('info', 'Anvil updated successfully', [9.99]),
    ],
    'work that carries out the pause': [
      suspended,
      logged('info', 'Scaled to the paused size', [10]),
    ],
    'a controller that obeys': [suspended, obeys, logged('info', 'Start reconciling', [29, 21])],
    'a pass that was under way': [suspended, logged('info', 'Applied 3 changes', [29.5])],
    'a person who resumed it': [
      suspended,
      resumed({ 'git-controller': 600, 'kubectl-edit': 20 }, { suspend: false }),
    ],
    'a removal by an unknown writer': [suspended, resumed({ 'git-controller': 600 })],
    'a timed pause that ended': [
      anvil({
        spec: { suspend: true, suspendUntil: ago(20) },
        writes: { 'kubectl-patch': 30 },
        owns,
        status: ready(),
      }),
      resumed({ 'forge-controller': 20 }),
    ],
  },
});
