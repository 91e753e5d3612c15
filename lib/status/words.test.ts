import { expect, test } from 'vitest';
import { typeOfCondition } from './condition-meaning';
import { meaningOf } from './words';

test.each(
  Object.entries({
    failed: [
      'CREATE_FAILED',
      'CrashLoopBackOff',
      'TimedOut',
      'Timeout of 5m0s reached',
      'NoCredentialsError',
      'UPDATE_ROLLBACK_COMPLETE',
      'NonCompliant',
      "Couldn't dial",
    ],
    lacking: [
      'SecretNotFound',
      'DoesNotExist',
      'HEALTH_WARN',
      'AlreadyExists',
      'Unbound',
      'Disconnected',
    ],
    unready: ['NotReady', 'NotAllPodsReady', 'yellow'],
    busy: [
      'InProgress',
      'ScalingUp',
      'Waiting for pods to be ready',
      'DependencyNotReady',
      'Failing over',
      'Installing with a timeout of 5m0s',
      'Waiting for pods (timeout: 30s)',
    ],
    waiting: ['WaitForFirstConsumer', 'PendingApproval'],
    paused: ['ReconcilePaused'],
    off: ['POWEROFF', 'Hibernated'],
    good: [
      'in-sync',
      'NoErrors',
      'no errors were found',
      'Redeployed',
      'NewReplicaSetAvailable',
      'All in a healthy state',
    ],
    done: ['ScalingCompleted', 'UPDATE_COMPLETE', 'CompletedWithWarnings'],
  }).flatMap(([meaning, texts]) => texts.map((text) => [text, meaning])),
)('%s means %s', (text, meaning) => {
  expect(meaningOf(text)).toBe(meaning);
});

test.each(['', '2', 'Purple', 'Unknown', 'NotPaused', 'constructor'])(
  '%j means nothing',
  (text) => {
    expect(meaningOf(text)).toBeUndefined();
  },
);

test.each(
  Object.entries({
    summary: ['Ready', 'mill.example/ready'],
    sync: ['Synced', 'Mill.ResourceSynced'],
    goal: [
      'Available',
      'LoomReady',
      'NoYarnConflict',
      'ErrorPagesReady',
      'UpToDate',
      'InstallSucceeded',
    ],
    failure: [
      'Degraded',
      'NotReady',
      'ErrorsFound',
      'InvalidSpec',
      'DiskPressure',
      'PartiallyReady',
    ],
    activity: ['Reconciling', 'ScalingUp', 'RollingOut'],
    pause: ['ReconciliationPaused'],
    advisory: ['NoWarnings', 'Upgradeable', 'NewVersionAvailable', 'MetricsEnabled', 'Active'],
    other: ['ContinuousWeaving'],
  }).flatMap(([role, types]) => types.map((type) => [type, role])),
)('a condition of type %s has the role %s', (type, role) => {
  expect(typeOfCondition(type, 'Loom').role).toBe(role);
});
