import {
  anvil,
  anvilKind,
  event,
  GROUP,
  logged,
  progressing,
  ready,
} from '@/server/engine/testing/observations';
import { testRule } from '@/server/engine/testing/rule-table';

const waiting = anvil({ age: 25, status: progressing(25) });
const success = (age) => logged('info', 'Install succeeded', [age]);

const run = anvil({ kind: 'ForgeRun', age: 25, status: { phase: 'Running' } });
const ofRun = (message) => logged('info', message, [15], { about: { key: 'smithy/north' } });

testRule('false-success', {
  fires: {
    'a count that has reached its total': [
      'announced success',
      [waiting, event('Normal', 'MouldsCompleted', '8 of 8', [15, 15, 1])],
    ],
    'a run that was announced as over': [
      'announced success',
      [run, ofRun('ForgeRun completed successfully')],
    ],
    'a success that the status never followed': [
      'although its controller announced success',
      [waiting, success(15)],
    ],
    'a success event': [
      'announced success',
      [waiting, event('Normal', 'InstallSucceeded', 'it is installed', [15, 15, 1])],
    ],
    'a success whose status write failed': [
      'announced success',
      [waiting, success(15), logged('error', 'failed to update status', [14])],
    ],
    'a success and no status at all': [
      'Reports nothing',
      [anvil(), anvil({ name: 'south', status: ready() }), success(15)],
    ],
    "a profile's phrase": [
      'announced success',
      {
        clusters: [[waiting, logged('info', 'the iron is hot', [25])]],
        profile: { match: { group: GROUP }, phrases: { success: ['iron is hot'] } },
      },
    ],
  },
  isPending: { 'a recent success': [waiting, success(5)] },
  staysQuiet: {
    'one member of several': [waiting, logged('info', 'Successfully upgraded shard 3', [15])],
    'a count that is short of its total': [
      waiting,
      event('Normal', 'MouldsCompleted', '5 of 8', [15, 15, 1]),
    ],
    'a reason about a step': [
      waiting,
      event('Normal', 'ValidationSucceeded', 'it is valid', [15, 15, 1]),
    ],
    'a success with more members done after it': [
      waiting,
      success(15),
      logged('info', 'Replica db-2 is ready', [12]),
    ],
    'a step of a run': [run, ofRun('ForgeRun step 2 completed successfully')],
    'an event about a part': [
      waiting,
      event('Normal', 'Made', 'Successfully created Service web', [15, 15, 1]),
    ],
    'a success where no status is owed': [anvilKind(true), anvil(), success(15)],
    'a success from before it began': [anvil({ status: progressing(20) }), success(40)],
    'a step, with work after it': [waiting, success(15), logged('info', 'Checking the heat', [2])],
    'passes that merely end well': [waiting, logged('info', 'Reconcile succeeded', [20, 15])],
    'a status that followed': [anvil({ status: ready(15) }), success(15)],
  },
});
