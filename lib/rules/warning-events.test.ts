import {
  ago,
  anvil,
  event,
  GROUP,
  failed,
  logged,
  ready,
} from '@/server/engine/testing/observations';
import { testRule } from '@/server/engine/testing/rule-table';

const subject = anvil({ status: ready() });
const warnings = (first, last, count) =>
  event('Warning', 'SyncFailed', 'the furnace is cold', [first, last, count]);

function series(first, last) {
  const { object, ...seen } = warnings(first, first, 1);
  return { ...seen, object: { ...object, series: { count: 90, lastObservedTime: ago(last) } } };
}

const echoes = (type) =>
  logged('debug', 'the furnace is cold', [9, 5, 1], {
    about: {
      logger: 'events',
      type,
      reason: 'Cold',
      object: { namespace: 'smithy', name: 'north' },
    },
  });

const passesThatFail = [
  logged('error', 'cannot light the furnace', [9.02, 5.02, 1.02]),
  logged('info', 'Successfully reconciled', [9, 5, 1]),
];

testRule('warning-events', {
  fires: {
    'a failure that opens with the object that it could not change': [
      'repeated Warnings',
      [
        subject,
        event('Warning', 'UpdateFailed', 'Job smithy/a may not grow, forbidden', [30, 2, 6]),
      ],
    ],
    'a refusal that opens with the object that it needs': [
      'repeated Warnings',
      [subject, event('Warning', 'Credentials', 'Secret smithy/key access denied', [30, 2, 6])],
    ],
    'a refusal of its own request': [
      'repeated Warnings',
      [
        subject,
        event(
          'Warning',
          'Apply',
          'Secret smithy/key could not be made: secrets is forbidden',
          [30, 2, 6],
        ),
      ],
    ],
    'warnings that go on while each pass logs an error and then ends': [
      'repeated Warnings',
      [subject, warnings(90, 2, 80), ...passesThatFail],
    ],
    'failures in Normal events': [
      'repeated failures',
      [anvil({ status: ready() }), event('Normal', 'SyncFailed', 'Failed to light it', [9, 1, 5])],
    ],
    'a start that never ends': [
      'repeated Warnings',
      [subject, event('Warning', 'SyncFailed', 'the furnace is still starting', [40, 2, 12])],
    ],
    'a race that is lost every time': [
      'repeated Warnings',
      [subject, event('Warning', 'CreateFailed', 'the mould already exists', [40, 2, 12])],
    ],
    'a failure that comes with advice': [
      'repeated Warnings',
      [subject, event('Warning', 'LightFailed', 'consider dry coal', [40, 2, 12])],
    ],
    'warnings that only the log shows': ['repeated Warnings', [subject, echoes('Warning')]],
    'warnings that keep arriving': [
      'the latest Events about it are repeated Warnings',
      [subject, warnings(40, 2, 12)],
    ],
    'warnings that began before it was ready and go on': [
      'repeated Warnings',
      [anvil({ status: ready(30) }), warnings(40, 2, 20)],
    ],
    'a series, which is rewritten only every half hour': [
      'repeated Warnings',
      [subject, series(25, 20)],
    ],
  },
  hints: { 'one warning': [subject, warnings(2, 2, 1)] },
  staysQuiet: {
    'requests for other objects that it turned down, in words that its profile lists': {
      profile: { match: { group: GROUP }, phrases: { ignore: ['is forbidden here'] } },
      clusters: [
        [
          subject,
          event(
            'Warning',
            'Registry',
            'Pod smithy/debug uses a registry that is forbidden here',
            [30, 2, 6],
          ),
        ],
      ],
    },
    'warnings before a pass that ended with no error': [
      subject,
      warnings(90, 2, 80),
      logged('info', 'Successfully reconciled', [1]),
    ],
    'a reminder of an end of life': [
      subject,
      event('Warning', 'OldVersion', 'version 7 is EOL', [40, 2, 12]),
    ],
    'something that is switched off': [
      anvil({ spec: { enabled: false }, status: ready() }),
      warnings(40, 2, 12),
    ],
    advice: [subject, event('Warning', 'OneBellows', 'two are recommended', [40, 2, 12])],
    'normal events in the log': [subject, echoes('Normal')],
    'warnings followed by a success in other words': [
      subject,
      warnings(9, 3, 6),
      event('Normal', 'Relit', 'Anvil synced', [2, 2, 1]),
    ],
    'warnings from before it was ready': [anvil({ status: ready(5) }), warnings(20, 6, 12)],
    'warnings that have stopped': [subject, warnings(25, 22, 9)],
    'warnings followed by a success': [
      subject,
      warnings(9, 3, 6),
      event('Normal', 'Synced', 'all is well', [2, 2, 1]),
    ],
    "a policy's reports": [
      subject,
      event('Warning', 'PolicyViolation', 'a pod lacks labels', [40, 2, 12]),
    ],
    'an honest failure': [anvil({ status: failed(40) }), warnings(40, 2, 12)],
  },
});
