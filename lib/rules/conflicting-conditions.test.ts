import { anvil, condition } from '@/server/engine/testing/observations';
import { testRule } from '@/server/engine/testing/rule-table';

const readyAnd = (age, other) => [
  anvil({ status: { conditions: [condition('Ready', 'True', age), other] } }),
];

testRule('conflicting-conditions', {
  fires: {
    'a step that is said to have failed': [
      'but also ResolutionFailed=True',
      readyAnd(600, condition('ResolutionFailed', 'True', 60)),
    ],
    'an error as the reason for a True': [
      'the reason QuotaException',
      [
        anvil({
          status: {
            conditions: [condition('Ready', 'True', 60, { reason: 'QuotaException' })],
          },
        }),
      ],
    ],
    'a current error beside Ready': [
      'Reports Ready, but also Synced=False',
      readyAnd(600, condition('Synced', 'False', 20, { reason: 'ReconcileError' })),
    ],
    'one type with two values': ['but also', readyAnd(600, condition('Ready', 'False', 20))],
  },
  hints: {
    'a record that an earlier run failed': readyAnd(600, condition('LastBackupFailed', 'True', 60)),
    'a goal that could not be checked': readyAnd(
      600,
      condition('Valid', 'Unknown', 60, { reason: 'InvalidVersion' }),
    ),
    'a list of errors beside work that was completed': [
      anvil({ status: { status: 'Completed', errors: ['could not drop a replica'] } }),
    ],
  },
  isPending: {
    'a fresh error': readyAnd(600, condition('Synced', 'False', 1, { reason: 'ReconcileError' })),
  },
  staysQuiet: {
    'an error from before the recovery': readyAnd(30, condition('Error', 'True', 90)),
    'an advisory condition': readyAnd(
      600,
      condition('Warning', 'True', 20, { reason: 'DeprecatedField' }),
    ),
    'a negative condition that is False': readyAnd(600, condition('Degraded', 'False', 20)),
  },
});
