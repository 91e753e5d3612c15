import {
  ago,
  anvil,
  condition,
  event,
  logged,
  progressing,
  ready,
} from '@/server/engine/testing/observations';
import { onlyAsCapture, testRule } from '@/server/engine/testing/rule-table';

const copying = (bytesDone, watched) =>
  anvil({ status: { ...progressing(120), progress: { bytesDone } }, watched });
const retrying = (attempts, watched) =>
  anvil({ status: { ...progressing(120), attempts }, watched });

const run = anvil({ kind: 'ForgeRun', status: { phase: 'Running', startTime: ago(300) } });
const quickRun = anvil({
  kind: 'ForgeRun',
  name: 'south',
  age: 500,
  status: { phase: 'Succeeded', completionTime: ago(495) },
});
const step = (status) => anvil({ kind: 'StepRun', name: 'step', owner: 'ForgeRun/north', status });

const WAIT = 'Waiting for the hammer to be ready';
const refreshed = anvil({
  age: 90,
  status: { conditions: [condition('Ready', 'Unknown', 1, { message: WAIT })] },
});
const hammer = (status) =>
  anvil({ kind: 'Hammer', name: 'x', owner: 'Anvil/north', age: 89, status });

const undatedOver = (failedAgo) => [
  anvil({ generation: 2, status: { phase: 'Creating' } }),
  anvil({
    kind: 'Deployment',
    apiVersion: 'apps/v1',
    name: 'furnace',
    owner: 'Anvil/north',
    spec: { replicas: 1 },
    status: {
      replicas: 1,
      conditions: [
        condition('Progressing', 'False', failedAgo, { reason: 'ProgressDeadlineExceeded' }),
      ],
    },
  }),
];

testRule('stuck-progress', {
  fires: {
    'an undated wait for a workload that failed long ago': [
      'no sign of advancing',
      onlyAsCapture(undatedOver(90)),
    ],
    'an activity that began long after it became ready': [
      'no sign of advancing',
      [
        anvil({
          status: {
            conditions: [condition('Ready', 'True', 600), condition('HeatScaling', 'True', 90)],
          },
        }),
      ],
    ],
    'a phase that a sibling has got past, in a word that cannot be read': [
      'no sign of advancing',
      [
        anvil({ age: 600, status: { phase: 'Tempering' } }),
        anvil({ name: 'south', status: { phase: 'Tempered' } }),
      ],
    ],
    'a refreshed transition time, and a part that was never ready': [
      'no sign of advancing',
      [refreshed, hammer(progressing(89))],
    ],
    'a refreshed transition time, and an event that has said the same all along': [
      'no sign of advancing',
      [refreshed, event('Normal', 'Waiting', WAIT, [55, 1, 110])],
    ],
    'one figure, given over and over': [
      'no sign of advancing',
      [anvil({ status: progressing(45) }), event('Normal', 'Casting', 'poured 60%', [40, 2, 20])],
    ],
    'attempts that are counted in events': [
      'no sign of advancing',
      [anvil({ status: progressing(45) }), event('Normal', 'Casting', 'attempt 3 of 9', [5, 5, 1])],
    ],
    'attempts that run out': [
      'no sign of advancing',
      [
        anvil({ status: progressing(45) }),
        logged('info', '9 attempts left', [15]),
        logged('info', '4 attempts left', [5]),
      ],
    ],
    'a run whose steps ended long ago': [
      'no sign of advancing',
      [run, step({ phase: 'Succeeded', completionTime: ago(50) })],
    ],
    'a run that far outlasts the others': ['no sign of advancing', [run, quickRun]],
    'a first phase whose status is rewritten on every pass': [
      'no sign of advancing',
      [
        anvil({
          age: 90,
          writes: { 'manager/status': 1 },
          status: { phase: 'Creating', lastReconcileTime: ago(1) },
        }),
      ],
    ],
    'a kind that its siblings show to end': [
      'no sign of advancing',
      [
        anvil({ status: { phase: 'Running', startTime: ago(300) } }),
        anvil({
          name: 'south',
          age: 500,
          status: { phase: 'Succeeded', completionTime: ago(495) },
        }),
      ],
    ],
    'a long wait': ['shows no sign of advancing', [anvil({ status: progressing(45) })]],
    'a counter of attempts': ['no sign of advancing', [retrying(1, 20), retrying(2, 5)]],
    'progress that has stopped': ['no sign of advancing', [copying(1, 60), copying(2, 50)]],
  },
  hints: {
    'a rising count in revisions that have no time': onlyAsCapture([copying(1), copying(2)]),
    'a phase that began in a revision that has no time': onlyAsCapture([
      anvil({ status: { phase: 'Ready' } }),
      anvil({ status: { phase: 'Upgrading' } }),
      anvil({ name: 'south', status: { phase: 'Ready' } }),
    ]),
  },
  staysQuiet: {
    'an undated wait for a workload that has just failed': undatedOver(5),
    'what was shut down on purpose': [
      anvil({ spec: { shutdown: true }, status: progressing(600) }),
    ],
    'a fresh transition, and a part that has just restarted': [refreshed, hammer(progressing(2))],
    'a fresh transition, and the same wait once before': [
      refreshed,
      event('Normal', 'Waiting', WAIT, [55, 1, 2]),
    ],
    'a schedule that waits for its first run': [
      anvil({
        age: 90,
        status: {
          conditions: [condition('Complete', 'False', 90, { reason: 'CronJobScheduled' })],
        },
      }),
    ],
    'a poor health beside a phase that is at rest': [
      anvil({ status: { phase: 'Ready', health: 'yellow' } }),
    ],
    'a pool whose other members are in use': [
      anvil({ status: { replicas: 5, readyReplicas: 1, allocatedReplicas: 4 } }),
    ],
    'a new figure in an event': [
      anvil({ status: progressing(45) }),
      event('Normal', 'Casting', 'poured 60%', [5, 5, 1]),
    ],
    'a member that was done lately': [
      anvil({ status: progressing(45) }),
      event('Normal', 'Completed', 'host 2-1 is done', [5, 5, 1]),
    ],
    'a controller that was told to leave it alone': [
      anvil({ status: progressing(45) }),
      logged('info', 'Reconciliation is paused', [10]),
    ],
    'a rising count of updated members': [
      anvil({ status: { ...progressing(120), updatedHornCount: 1 }, watched: 20 }),
      anvil({ status: { ...progressing(120), updatedHornCount: 2 }, watched: 5 }),
    ],
    'a wait for a person': [
      anvil({
        status: {
          conditions: [
            { ...condition('Ready', 'Unknown', 120), message: 'Please approve the design' },
          ],
        },
      }),
    ],
    'a queue that shrinks': [
      anvil({ status: progressing(45) }),
      logged('info', '9 rivets remaining', [15]),
      logged('info', '4 rivets remaining', [5]),
    ],
    'a long run, with nothing to compare it to': [run],
    'a long run with a step at work': [
      run,
      quickRun,
      step({ phase: 'Running', startTime: ago(290) }),
    ],
    'a run whose last step has just ended': [
      run,
      step({ phase: 'Succeeded', completionTime: ago(5) }),
    ],
    'a count that is short of a new member': [
      anvil({ status: { replicas: 2, readyReplicas: 1 } }),
      anvil({ name: 'part', owner: 'Anvil/north', age: 2, status: { phase: 'Pending' } }),
    ],
    'a short wait': [anvil({ status: progressing(20) })],
    'a rising count': [copying(1, 20), copying(2, 5)],
    'a kind that is always slow': [
      anvil({ status: progressing(45) }),
      anvil({ name: 'south', age: 600, status: ready(560) }),
    ],
    'a child that became ready lately': [
      anvil({ status: progressing(45) }),
      anvil({ name: 'part', owner: 'Anvil/north', status: ready(5) }),
    ],
    'progress in the log': [
      anvil({ status: progressing(45) }),
      logged('info', 'copied 40%', [15]),
      logged('info', 'copied 60%', [5]),
    ],
    'a fresh edit': [anvil({ generation: 2, writes: { kubectl: 3 }, status: progressing(45) })],
  },
});
