import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { REPORTED_STATES } from '@/lib/model/verdict';
import { readStatus } from './read-status';

const at = (minute) => `2031-05-06T07:${String(minute).padStart(2, '0')}:00Z`;

/** Each condition is written `Type=Status/Reason@minute`. */
function conditions(text) {
  const list = text.split(' ').map((one) => {
    const [, type, status, reason, minute] = /^(.+)=(\w+)(?:\/(\w+))?(?:@(\d+))?$/.exec(one);
    return { type, status, reason, lastTransitionTime: minute && at(minute) };
  });
  return { conditions: list };
}

function read(status, { metadata = {}, profile = {}, ...rest } = {}) {
  const object = {
    apiVersion: 'mill.example/v1',
    kind: 'Loom',
    metadata: { name: 'north', generation: 4, ...metadata },
    status: typeof status === 'string' ? conditions(status) : status,
    ...rest,
  };
  return readStatus(object, profile);
}

const summaryOf = ({ state, contradictions }) =>
  [state, ...contradictions.map(({ text }) => text)].join(' but ');

describe('the state', () => {
  test.each([
    ['Ready=True Degraded=False ScalingUp=False/NotScalingUp', 'ready'],
    ['Ready=True Warning=True/OldField Active=False/NoTraffic', 'ready'],
    ['Ready=True@9 Error=True/Refused@3', 'ready'],
    ['Ready=True@9 Reconciling=True@3', 'ready'],
    ['Ready=True@3 Reconciling=True@9', 'progressing'],
    ['Ready=True@3 Error=True@9', 'ready but Error=True'],
    ['Ready=True@9 Synced=False@3', 'ready but Synced=False'],
    ['Ready=True LastOperation=False/UpdateFailure', 'ready but LastOperation=False'],
    ['Ready=True Healthy=False', 'ready but Healthy=False'],
    ['Ready=False@3 Ready=True@9', 'ready but Ready=False'],
    ['Ready=False@1 Ready=True@2 Ready=False@3 Ready=True@4', 'ready'],
    ['Ready=True Synced=False/ReconcilePaused', 'suspended'],
    ['Ready=False', 'failed'],
    ['Ready=True Reconciling=True/Idle', 'ready'],
    ['Synchronizing=True', 'progressing'],
    ['PatternProvided=True', 'ready'],
    [{ phase: 'Unavailable' }, 'failed'],
    [{ phase: 'NotReady', message: 'the spindle is unreachable' }, 'failed'],
    [{ phase: 'NotReady', message: 'warming the spindle' }, 'progressing'],
    [{ loomStatus: 'Failed', ...conditions('Initialized=False') }, 'failed'],
    [{ trial: { phase: 'Completed', verdict: 'Fail' } }, 'failed'],
    ['Ready=False/Creating', 'progressing'],
    ['Ready=False/Creating Synced=False/ReconcileError', 'failed'],
    ['Ready=False/DoesNotExist Issuing=True', 'progressing'],
    ['Ready=False/TokenNotFound Reconciling=True/ProgressingWithRetry', 'failed'],
    ['Ready=False Hibernated=True', 'suspended'],
    ['Ready=Unknown', 'progressing'],
    ['Ready=Perhaps Installed=True', 'unknown'],
    ['Available=True Degraded=True', 'failed'],
    ['Available=True Progressing=True/NewReplicaSetAvailable', 'ready'],
    ['Available=True Progressing=False/ProgressDeadlineExceeded', 'failed'],
    ['Running=True@3 Error=Unknown/Update@9', 'failed'],
    ['Running=True@9 Error=Unknown/Update@3', 'ready'],
    ['Deployed=True@3 ReleaseFailed=True@9', 'failed'],
    ['Running=False Succeeded=True', 'ready'],
    ['Running=True/Running', 'progressing'],
    ['Complete=True/JobFailed', 'failed'],
    ['NotReady=True/Creating', 'progressing'],
    ['Initialized=True', 'progressing'],
    ['WarpReady=True WeftReady=False', 'progressing'],
    ['WarpReady=True WeftReady=False/NotRequired', 'ready'],
    ['WarpReady=True CopyProtected=False/Replicating', 'ready'],
    ['WarpReady=False/NotAllReady@3 Reconciled=True@9', 'progressing'],
    ['WarpReady=True WeftAvailable=Unknown/HeartbeatStopped', 'progressing'],
    ['Ready=True Connected=False/Disconnected', 'ready but Connected=False'],
    ['Ready=True Portable=False/DiskNotShared', 'ready'],
    ['Ready=True/UpdateFailed', 'ready but the reason UpdateFailed'],
    ['Ready=True/RecoveredFromError', 'ready'],
    ['Available=True YarnSynced=False/SpoolMissing', 'failed'],
    ['Reconciled=True/ValidationFailed', 'failed'],
    ['Available=True Outcome=True/Error', 'failed'],
    ['Ready=False/InProgress Reconciling=True/RetryAfterError', 'failed'],
    ['Active=True', 'ready'],
    ['Active=False/SpindleNotFound', 'failed'],
    ['Active=False/NotActive', 'unknown'],
    [{ conditions: [{ type: 'Available', status: 'True' }, { type: 'Failed' }] }, 'failed'],
    [
      { conditions: [{ type: 'Done', status: 'Unknown', message: '2 to go, failed: 0' }] },
      'progressing',
    ],
    [{ phase: 'Succeeded', ...conditions('Degraded=True') }, 'ready but Degraded=True'],
    [{ phase: 'UpToDate', ...conditions('FetchFailed=True') }, 'ready but FetchFailed=True'],
    [{ phase: 'Offline', ...conditions('Ready=True') }, 'ready but phase: Offline'],
    [{ phase: 'Warning', ...conditions('Ready=True') }, 'ready'],
    [{ phase: 'Running', ready: false }, 'progressing'],
    [{ phase: 'Running', healthy: false }, 'failed'],
    [{ phase: 'Running', degraded: true }, 'ready but degraded: true'],
    [{ phase: 'Running', degraded: false, totalErrors: 3, message: 'no errors' }, 'ready'],
    [{ phase: 'Active', dyeError: 'the vat is dry' }, 'ready but an error in dyeError'],
    [{ message: 'Failed to thread the needle' }, 'failed'],
    [{ phase: 'Scheduled' }, 'progressing'],
    [{ state: 'attached', health: 'degraded' }, 'failed'],
    [{ compliant: 'NonCompliant' }, 'failed'],
    [{ phase: 'Running', healthStatus: 'NotHealthy' }, 'failed'],
    [{ phase: 'Completed', conclusion: 'failure' }, 'failed'],
    [{ phase: 'Completed', success: false }, 'ready but success: false'],
    [{ phase: 'Completed', exitCode: 1 }, 'ready but exitCode: 1'],
    [{ phase: 'Completed', exitCode: 0 }, 'ready'],
    [{ phase: 'Running', error: { code: 500, detail: 'jammed' } }, 'ready but an error'],
    [{ phase: 'Running', error: { time: at(1) } }, 'ready'],
    [{ phase: 'Running', errMsg: 'jammed' }, 'ready but an error in errMsg'],
    [{ phase: 'Running', ready: 'Failed' }, 'failed'],
    [{ valid: false }, 'failed'],
    [{ link: { lastObservedState: 'READY' } }, 'ready'],
    [{ powerStatus: 'OK', setup: { state: 'measuring' } }, 'progressing'],
    [{ ready: true, lastSync: { state: 'Failed' } }, 'ready but lastSync.state: Failed'],
    [
      { ready: true, dyeConditions: [{ type: 'Error', status: 'True' }] },
      'ready but dyeConditions.Error=True',
    ],
    ['Done=True Started=False', 'ready'],
    ['Ready=True SpoolNotFound=True', 'ready but SpoolNotFound=True'],
    ['Ready=True Ringing=True/ErrorRateHigh', 'ready'],
    [{ phase: 'Setup' }, 'progressing'],
    [{ phase: 'Running', belt: 'Disconnected' }, 'ready but belt: Disconnected'],
    [{ phase: 'Running', logLevel: 'error', onJam: 'Fail', lastWeave: 'Failed' }, 'ready'],
    [{ beltState: 'down', ...conditions('Configured=True') }, 'ready but beltState: down'],
    [{ phase: 'Bound', reason: 'ResizeFailed' }, 'ready but an error in reason'],
    [{ phase: 'Running', failedMembers: 2 }, 'ready but failedMembers: 2'],
    [{ phase: 'Running', failedMembers: 0, failedAttempts: 4 }, 'ready'],
    [{ problems: ['no yarn'] }, 'failed'],
    ['Ready=True ErrorFree=True FaultTolerant=True FailureDomainsSpread=True', 'ready'],
    ['Ready=True SparesHealthy=False/NoSparesConfigured', 'ready'],
    ['Ready=True PendingRestart=True', 'ready'],
    ['Ready=True Available=False/MinimumReplicasUnavailable', 'ready but Available=False'],
    ['Ready=True@9 DeploymentAvailable=False/MinimumReplicasUnavailable@3', 'ready'],
    ['Ready=True NotReady=True', 'ready but NotReady=True'],
    [
      { conditions: [{ type: 'Ready', status: 'True', message: 'failed to thread: no yarn' }] },
      'ready but an error in its message',
    ],
    ['Ready=False/ScaledToZero', 'suspended'],
    [
      {
        conditions: [
          {
            type: 'Ready',
            status: 'False',
            reason: 'Creating',
            message: 'failed to get yarn: not found',
          },
        ],
      },
      'failed',
    ],
    ['Available=True Progressing=True/Stable', 'ready'],
    ['Active=True Created=True Error=False', 'ready'],
    ['Hibernating=True Ready=False Unreachable=True', 'suspended'],
    ['Hibernating=True Ready=False/SnapshotFailed', 'failed'],
    [{ phase: 'Running', ...conditions('ProvisioningStarted=True') }, 'ready'],
    [{ phase: 'Error', ...conditions('Initializing=True@1 Ready=True@2 Error=True@9') }, 'failed'],
    [{ phase: 'Error', ...conditions('Error=True@1 Ready=True@2 Error=True@9') }, 'failed'],
    [
      { phase: 'Error', ...conditions('Ready=True@2 Error=True@9') },
      'ready but Error=True but phase: Error',
    ],
    [
      { applicationState: { state: 'RUNNING' }, workers: { 'w-1': 'FAILED' } },
      'ready but workers.w-1: FAILED',
    ],
    ['Ready=True@3 Error=Unknown/Init@3', 'ready'],
    ['LoomConditionAvailable=Unknown/LeaseUpdateStopped', 'failed'],
    [{ conditions: [{ type: 'Running' }] }, 'ready'],
    [{ reason: 'SpoolRefNotFound' }, 'failed'],
    [{ reason: 'Succeeded' }, 'ready'],
    [{ size: 2, ready: 0, busy: 2 }, 'ready'],
    [{ size: 2, ready: 0, standby: 2 }, 'progressing'],
    [{ weavestatus: 'Pending' }, 'progressing'],
    [{ message: 'Healthy' }, 'ready'],
    [{ message: 'Healthy until the spindle broke' }, 'unknown'],
    [{ result: 'NON-COMPLIANT', ...conditions('Ready=True/Done') }, 'failed'],
    ['Accepted=True Enforced=False/Overridden', 'ready'],
    [
      {
        conditions: [
          {
            type: 'Ready',
            status: 'False',
            reason: 'YarnMissing',
            message: 'Unable to fetch the yarn: 404',
          },
          { type: 'SpoolAvailable', status: 'Unknown', reason: 'Deploying' },
        ],
      },
      'failed',
    ],
    ['Scheduled=False/NoLoomFits', 'failed'],
    ['Ready=Unknown/Hibernated', 'suspended'],
    ['Available=True NoMoths=True/NotFound', 'ready'],
    [{ reason: 'Scheduled' }, 'unknown'],
    ['NoMatchingSpool=True/NotFound', 'failed'],
    ['NoMatchingSpool=False/NotFound', 'unknown'],
    [
      'Programmed=True@1 SpoolResolvedRef=False/RefNotPermitted@5',
      'ready but SpoolResolvedRef=False',
    ],
    ['Purple=True', 'unknown'],

    // A minor condition or one word does not decide the state.
    ['Available=True Degraded=False SpareAvailable=False/Forbidden', 'ready'],
    ['Available=True Failing=False RetrievedPatterns=False/RemoteFailed', 'ready'],
    ['Available=True Degraded=False YarnValid=False', 'ready but YarnValid=False'],
    ['Available=True SpareAvailable=False/NotFound', 'ready but SpareAvailable=False'],
    ['Available=True Progressing=False PatternChangesInProgress=True', 'ready'],
    ['WeaverCompleted=True WeaverRunning=False WeaverFailing=False', 'ready'],
    ['Completed=True Running=False', 'ready'],
    ['Initialized=True Imported=True', 'ready'],
    ['WarpReady=True NoYarnConflict=True', 'ready'],
    [{ phase: 'FailedOver' }, 'ready'],
    [
      { phase: 'FailedOver', ...conditions('Available=True@9 PeerReady=False/NotStarted@3') },
      'progressing',
    ],
    [{ description: 'Hashes tokens, and an invalid one cannot be restored' }, 'unknown'],
    [{ phase: 'Ready', message: 'Reconciled with a timeout of 5m' }, 'ready'],
    [
      {
        health: { status: 'Healthy' },
        sync: { status: 'Synced' },
        operation: { phase: 'Failed', finishedAt: at(1) },
      },
      'ready',
    ],

    // A guess never turns a failure into ready.
    [{ state: 'NoSuchBucketError' }, 'failed'],
    [{ status: 'no space left on device: write failed' }, 'failed'],
    [{ phase: 'NoQuorumDegraded' }, 'failed'],
    [{ phase: 'ONLINE_UNCERTAIN' }, 'unknown'],
    [{ phase: 'Purple', ...conditions('Configured=True') }, 'unknown'],
    [{ loomStatus: 'storage-full', ...conditions('Synced=True') }, 'unknown'],
    [{ ready: false, ...conditions('Configured=True') }, 'progressing'],
    ['Quarantined=True', 'unknown'],
    [{ phase: 'Succeeded', ...conditions('Healthy=False') }, 'ready but Healthy=False'],
    ['Reconciled=True Available=False', 'failed'],
    ['Accepted=True Enforced=False', 'progressing'],
    ['LoomAvailable=True LoomDegraded=True', 'failed'],
    ['Ready=True@9 Archiving=False/ArchivingFailing@3', 'ready but Archiving=False'],
    ['Ready=True SpindleReady=False', 'ready but SpindleReady=False'],
    ['Ready=True SpindleReady=False/Disabled', 'ready'],
    [{ phase: 'Running', connected: false }, 'ready but connected: false'],
    [{ phase: 'Running', lastError: 'no yarn' }, 'ready but an error in lastError'],
    [{ phase: 'Running', message: 'connection refused' }, 'ready but an error in message'],
    [{ phase: 'Running', failedSpools: ['a', 'b'] }, 'ready but failedSpools: 2'],
    [{ phase: 'Active', failed: 2, succeeded: 40 }, 'ready'],
    [
      { phase: 'Running', belts: [{ name: 'a', healthy: false }] },
      'ready but belts[a].healthy: false',
    ],
    [{ phase: 'Ready', weft: { spools: 2, readySpools: 0 } }, 'ready but 0 of 2 ready in weft'],
    [{ ready: true, atProvider: { state: 'FAILED' } }, 'ready but atProvider.state: FAILED'],

    [{ phase: 'Running' }, 'ready'],
    [{ phase: 'Threading' }, 'progressing'],
    [{ phase: 'Purple' }, 'unknown'],
    [{ phase: 'Purple', ...conditions('Degraded=False') }, 'unknown'],
    [{ state: 2 }, 'unknown'],
    [{ phase: 'Running', ...conditions('Error=True') }, 'failed'],
    [{ phase: 'Ready', ...conditions('Error=True') }, 'ready but Error=True'],
    [{ phase: 'Running', ...conditions('Error=True@3 Reconciled=True@9') }, 'ready'],
    [{ phase: 'Ready', health: 'red' }, 'failed'],
    [{ phase: 'Running', ...conditions('PodsHealthy=False') }, 'failed'],
    [{ phase: 'Failed', ...conditions('Ready=True') }, 'ready but phase: Failed'],
    [{ state: 'POWEROFF', ...conditions('Running=True') }, 'ready'],
    [{ state: 'STABLE', error: 'no shuttle' }, 'ready but an error'],
    [{ state: 'STABLE', error: '', errors: [], previousError: 'old' }, 'ready'],
    [{ loomStatus: 'creating', ...conditions('Synced=False') }, 'progressing'],
    [{ ready: 'true' }, 'ready'],
    [{ ready: false }, 'progressing'],
    [{ ready: false, failureMessage: 'no yarn' }, 'failed'],
    [{ replicas: '3', readyReplicas: '3' }, 'ready'],
    [{ ready: '1/3' }, 'progressing'],
    [{ replicas: 3, readyReplicas: 2, ...conditions('Available=True') }, 'progressing'],
    [{ replicas: 3, readyReplicas: 2, phase: 'Running' }, 'progressing'],
    [{ replicas: 3, readyReplicas: 0, phase: 'Running' }, 'ready but 0 of 3 ready'],
    [{ health: { status: 'Healthy' }, sync: { status: 'OutOfSync' } }, 'ready'],
    [{ parents: [conditions('Accepted=True'), conditions('Accepted=False')] }, 'failed'],
    [{ parents: [conditions('Accepted=True'), conditions('Purple=True')] }, 'unknown'],
    [
      { phase: 'Ready', tasks: [{ name: 'a', state: 'FAILED' }] },
      'ready but tasks[a].state: FAILED',
    ],
    [{ phase: 'Ready', history: [{ state: 'FAILED' }], lastRun: { phase: 'Failed' } }, 'ready'],
    [{ conditions: { Ready: { status: true } } }, 'ready'],
    [{ conditions: { Ready: 'False' } }, 'failed'],
    [{ conditions: [null, 7, { status: 'True' }] }, 'unknown'],
  ])('%j is %s', (status, expected) => {
    expect(summaryOf(read(status))).toBe(expected);
  });

  test('the claim names the field that decided, and since when', () => {
    expect(read('Synced=True@1 Ready=False/Refused@5').claim).toMatchObject({
      field: 'status.conditions[1]',
      text: 'Ready=False',
      reason: 'Refused',
      since: Date.parse(at(5)),
    });
  });

  test.each([
    ['Ready=False/Refused', 'declared', 'the Ready condition, an API convention'],
    [{ phase: 'Running' }, 'declared', 'the phase field, an API convention'],
    [
      { replicas: 1, readyReplicas: 1 },
      'declared',
      'the count of its ready members, an API convention',
    ],
    [{ phase: 'The loom is in a healthy state' }, 'guessed', 'the wording of the phase field'],
    ['WarpReady=True', 'guessed', 'the wording of the WarpReady condition'],
  ])('%j is %s, and rests on %s', (status, basis, on) => {
    expect(read(status).claim.grounds).toEqual({ basis, on });
  });

  test.each([
    ['Ready=True Synced=False', 'declared'],
    ['Ready=True Stalled=True', 'declared'],
    [{ phase: 'Running', error: 'no yarn' }, 'declared'],
    [{ listeners: [conditions('Accepted=False')], ...conditions('Ready=True') }, 'declared'],
    ['Ready=True SpoolMissing=True', 'guessed'],
    [{ phase: 'Running', belt: 'Offline' }, 'guessed'],
  ])('the contradiction in %j is %s', (status, basis) => {
    expect(read(status).contradictions).toMatchObject([{ basis }]);
  });

  test.each([
    [
      { refs: [{ kind: 'Spool', name: 'a', ...conditions('Failed=True') }] },
      { sumsUpOthers: true },
    ],
    [{ summary: { ready: 1, missing: 2 }, ...conditions('Ready=False') }, { sumsUpOthers: true }],
    [{ parents: [conditions('Accepted=False')] }, { sumsUpOthers: false }],
    [{ url: 'https://mill.example' }, { state: 'unknown', isInventoryOnly: true }],
    [{ url: 'https://mill.example', state: 2 }, { isInventoryOnly: false }],
    [{ observedGeneration: 4 }, { isInventoryOnly: false }],
    [{ phase: 'Running' }, { isReadyAsRunning: true }],
    [{ phase: 'Ready' }, { isReadyAsRunning: false }],
    [{ health: 'yellow' }, { state: 'progressing', idle: false }],
    [
      {
        conditions: [
          {
            type: 'Synced',
            status: 'False',
            reason: 'WaitingForSchedule',
            message: 'Failed to upload',
          },
        ],
      },
      { state: 'failed' },
    ],
    [
      { health: { status: 'Healthy' }, sync: { status: 'OutOfSync' } },
      { state: 'ready', outOfSync: { field: 'status.sync.status', text: 'OutOfSync' } },
    ],
  ])('%j has %j', (status, expected) => {
    expect(read(status)).toMatchObject(expected);
  });

  test('a phase takes its time from the condition that says the same', () => {
    const { claim } = read({
      phase: 'Building',
      ...conditions('Created=True@1 Running=Unknown@5'),
    });
    expect(claim).toMatchObject({ field: 'status.phase', since: Date.parse(at(5)) });
  });

  test('1970 is no time', () => {
    const ready = { type: 'Ready', status: 'True', lastTransitionTime: '1970-01-01T00:00:00Z' };
    expect(read({ conditions: [ready] }).claim.since).toBeUndefined();
  });

  test("a former parent's verdict is a leftover", () => {
    const parent = (status, observedGeneration) => ({
      conditions: [{ type: 'Accepted', status, observedGeneration }],
    });
    expect(read({ parents: [parent('False', 3), parent('True', 4)] }).state).toBe('ready');
  });

  test.each([undefined, null, {}, { conditions: [], observedGeneration: -1, url: '' }])(
    '%j is no status',
    (status) => {
      expect(read(status)).toMatchObject({ state: 'unknown', hasStatus: false });
    },
  );
});

test('lanes have a tone by polarity, and a part is named after its parent', () => {
  const parents = [{ parentRef: { name: 'gate' }, ...conditions('Accepted=False') }];
  const { lanes } = read({
    phase: 'Pending',
    parents,
    ...conditions('Degraded=False Warning=True'),
  });
  expect(lanes.map(({ type, tone }) => `${type} ${tone}`)).toEqual([
    'Degraded good',
    'Warning neutral',
    'phase busy',
    'parents[gate].Accepted bad',
  ]);
});

test.each([
  [{ labels: { 'mill.example/upgrade-result': 'failed' } }, [{ basis: 'guessed' }]],
  [{ annotations: { 'mill.example/state': 'Degraded' } }, [{ basis: 'guessed' }]],
  [{ labels: { 'log-level': 'error', 'mill.example/desired-state': 'down' } }, []],
])('beside Ready=True, %j gives the hints %j', (metadata, expected) => {
  expect(read('Ready=True', { metadata }).contradictions).toMatchObject(expected);
});

describe('suspension and deletion', () => {
  const annotated = (annotations) => ({ metadata: { annotations } });

  test.each([
    [{ spec: { suspend: 'true' } }, 'spec.suspend'],
    [{ spec: { managementState: 'Unmanaged' } }, 'spec.managementState'],
    [{ spec: { managementState: 'unmanaged' } }, 'spec.managementState'],
    [
      annotated({ 'a.mill.example/managed': 'false' }),
      'metadata.annotations["a.mill.example/managed"]',
    ],
    [annotated({ 'a.b/paused': '' }), 'metadata.annotations["a.b/paused"]'],
    [
      { metadata: { labels: { pauseReconciliation: 'true' } } },
      'metadata.labels.pauseReconciliation',
    ],
    [{ spec: { nap: true }, profile: { status: { suspend: ['spec.nap'] } } }, 'spec.nap'],
  ])('%j suspends', (extra, field) => {
    expect(read('Ready=True', extra)).toMatchObject({
      state: 'suspended',
      suspension: { field },
    });
  });

  test.each([
    { spec: { suspend: false } },
    annotated({ 'a.b/paused': 'false' }),
    annotated({ 'a.b/reconcile': 'disabled' }),
    annotated({ 'suspend-on-move': 'yes' }),
    annotated({ 'dye.other.example/managed': 'false' }),
    annotated({ 'windmill.example/managed': 'false' }),
  ])('%j does not', (extra) => {
    expect(read('Ready=True', extra).state).toBe('ready');
  });

  test('deletion comes before suspension', () => {
    const reading = read('Ready=True', {
      spec: { paused: true },
      metadata: { deletionTimestamp: at(8) },
    });
    expect(reading).toMatchObject({ state: 'deleting', claim: { since: Date.parse(at(8)) } });
  });
});

test.each([
  [
    'YarnBackup',
    { phase: 'Completed', error: 'one retry' },
    { state: 'ready', finished: true, contradictions: [] },
  ],
  [
    'YarnBackup',
    { phase: 'Completed', errors: 3 },
    { finished: true, contradictions: [{ text: 'errors: 3', basis: 'guessed' }] },
  ],
  ['YarnBackup', { phase: 'Running' }, { state: 'progressing', idle: false }],
  ['WeaveJob', { phase: 'Running' }, { state: 'progressing', idle: true }],
  ['DyeRequest', 'Ready=True/Issued', { state: 'ready', finished: true }],
  ['DyeRequest', 'Ready=True', { state: 'ready', finished: false }],
  ['WeaveSchedule', { phase: 'Scheduled' }, { state: 'ready' }],
  ['Loom', { run: { state: 'COMPLETED' }, terminationTime: at(2) }, { finished: true }],
  ['WeaveJob', 'ReconcileSuccess=True', { state: 'ready', finished: false }],
  [
    'YarnBackup',
    conditions('Ready=True@1 Completed=True/Failed@5'),
    { state: 'failed', finished: true },
  ],
  ['YarnBackup', conditions('Ready=True@1 Completed=True@5'), { state: 'ready', finished: true }],
  ['YarnBackup', { startTime: at(1) }, { state: 'progressing', finished: false }],
  ['YarnBackup', { startTime: at(1), stopTime: at(2) }, { state: 'unknown' }],
  ['YarnBackup', { startTime: at(1), finishTime: at(2) }, { state: 'unknown', finished: true }],
  ['YarnJob', { startTime: at(1), endTime: at(2), succeeded: 0, failed: 3 }, { state: 'unknown' }],
  ['YarnJob', { startTime: at(1), endTime: at(2), reason: 'Succeeded' }, { state: 'ready' }],
  ['YarnBackup', { startTime: at(1), finishTime: at(2), phase: 'Purple' }, { state: 'unknown' }],
  ['YarnBackup', { startTime: at(1), finishTime: at(2), failed: ['a'] }, { state: 'failed' }],
  ['YarnBackup', { nextScheduleTime: at(9), ...conditions('Complete=True') }, { finished: false }],
  ['Loom', { startTime: at(1) }, { state: 'unknown' }],
  ['YarnBackup', { readyToUse: true, ...conditions('Ready=True') }, { finished: true }],
  [
    'Loom',
    { finished: true, ...conditions('Ready=True@1 Completed=True/Failed@5') },
    { state: 'failed', finished: true },
  ],
  ['YarnRestore', { complete: true, ...conditions('Ready=True') }, { finished: true }],
  [
    'YarnWorkflow',
    { phase: 'Running', nodes: { a: { type: 'Suspend', phase: 'Running' } } },
    { running: false, idle: true },
  ],
  ['ScheduledBackup', { phase: 'Active' }, { state: 'ready', finished: false }],
  ['Loom', { status: 'CREATE_COMPLETE' }, { state: 'ready', finished: false }],
  ['Loom', { phase: 'Failed', finishedAt: at(2) }, { state: 'failed', finished: true }],
  ['Loom', { phase: 'AwaitingApproval' }, { state: 'progressing', idle: true }],
  ['Loom', 'Ready=False/OutsideMaintenanceWindow', { state: 'progressing', idle: true }],
  [
    'Loom',
    { state: 'UpgradePending', ...conditions('PlanPending=True/RequiresApproval') },
    { state: 'progressing', idle: true },
  ],
  [
    'Loom',
    { state: 'UpgradePending', ...conditions('PlanPending=False/RequiresApproval') },
    { state: 'progressing', idle: false },
  ],
  [
    'Loom',
    {
      conditions: [{ type: 'Ready', status: 'False', reason: 'Waiting', message: 'for approval' }],
    },
    { state: 'progressing', idle: true },
  ],
  [
    'Spool',
    { phase: 'Succeeded', ...conditions('Ready=True Running=False/Completed') },
    { state: 'ready', finished: true },
  ],
  ['Spool', { phase: 'Succeeded', ...conditions('Ready=True') }, { finished: false }],
  ['Loom', { replicas: 0, readyReplicas: 0 }, { state: 'ready', disabled: true }],
  [
    'Loom',
    { provisioned: false, ...conditions('Ignored=True') },
    { state: 'suspended', disabled: true },
  ],
])('a %s with %j is %j', (kind, status, expected) => {
  expect(read(status, { kind })).toMatchObject(expected);
});

test.each([
  [{ observedGeneration: '3' }, {}, 3],
  [{ conditions: [{ type: 'Ready', status: 'True', observedGeneration: 2 }] }, {}, 2],
  [{}, { 'a.b/observed-generation': '1' }, 1],
  [{}, { 'a.b/generation-was-processed': '1' }, 1],
  [{}, { 'a.b/observed-yarn-generation': '1' }, undefined],
  [{ conditions: [{ type: 'Moved', status: 'True', observedGeneration: 2 }] }, {}, undefined],
  [{ lastSyncedGeneration: 2 }, {}, 2],
  [{ yarnGeneration: 2 }, {}, undefined],
  [{ observedGeneration: '7c9f' }, {}, undefined],
  [{ observedGeneration: 8812345 }, {}, undefined],
  [{ observedGeneration: 0 }, {}, undefined],
])('%j with annotations %j describes generation %s', (status, annotations, expected) => {
  expect(read(status, { metadata: { annotations } }).observedGeneration?.value).toBe(expected);
});

describe("Kubernetes' own kinds", () => {
  const waiting = (reason) => [{ name: 'app', state: { waiting: { reason } } }];

  test.each([
    ['apps/v1', 'Deployment', { readyReplicas: 2 }, 'ready'],
    ['apps/v1', 'Deployment', { replicas: 2, ...conditions('Available=False') }, 'progressing'],
    ['apps/v1', 'Deployment', conditions('ReplicaFailure=True'), 'failed'],
    ['apps/v1', 'StatefulSet', { replicas: 2, readyReplicas: 1 }, 'progressing'],
    ['apps/v1', 'DaemonSet', { desiredNumberScheduled: 5, numberReady: 5 }, 'ready'],
    ['batch/v1', 'Job', { active: 1, failed: 2 }, 'progressing'],
    ['batch/v1', 'Job', conditions('Failed=True'), 'failed'],
    ['v1', 'Pod', { phase: 'Running', ...conditions('Ready=False') }, 'progressing'],
    ['v1', 'Pod', { phase: 'Pending', containerStatuses: waiting('ErrImagePull') }, 'failed'],
    [
      'v1',
      'Pod',
      { phase: 'Pending', containerStatuses: waiting('ContainerCreating') },
      'progressing',
    ],
    ['v1', 'Pod', { phase: 'Succeeded', ...conditions('Ready=False') }, 'ready'],
    ['v1', 'PersistentVolumeClaim', { phase: 'Lost' }, 'failed'],
    [
      'autoscaling/v2',
      'HorizontalPodAutoscaler',
      conditions('AbleToScale=True ScalingActive=False/ScalingDisabled'),
      'ready',
    ],
    [
      'autoscaling/v2',
      'HorizontalPodAutoscaler',
      conditions('AbleToScale=True ScalingActive=False/FailedGetResourceMetric'),
      'failed',
    ],
    [
      'autoscaling/v2',
      'HorizontalPodAutoscaler',
      conditions('AbleToScale=False/FailedGetScale ScalingActive=True'),
      'failed',
    ],
    ['batch/v1', 'Job', { active: 1, ...conditions('FailureTarget=True') }, 'failed'],
    ['v1', 'Namespace', { phase: 'Active' }, 'ready'],
  ])('%s %s with %j is %s', (apiVersion, kind, status, expected) => {
    expect(summaryOf(read(status, { apiVersion, kind, spec: { replicas: 2 } }))).toBe(expected);
  });

  const crashed = {
    name: 'app',
    ready: false,
    restartCount: 4,
    lastState: { terminated: { exitCode: 137, reason: 'OOMKilled' } },
  };

  test.each([
    [{ waiting: { reason: 'CrashLoopBackOff', message: 'back-off 5m0s' } }, 'CrashLoopBackOff'],
    [{ running: {} }, 'Restarting'],
  ])('a crash loop whose container is %j names its last exit', (state, reason) => {
    const status = { phase: 'Running', containerStatuses: [{ ...crashed, state }] };
    expect(read(status, { apiVersion: 'v1', kind: 'Pod' })).toMatchObject({
      state: 'failed',
      claim: {
        text: `${reason} in container app`,
        reason,
        message: 'After 4 restarts, it last exited with code 137 (OOMKilled)',
      },
    });
  });

  test('a Deployment that is short of replicas says why', () => {
    const status = conditions('Available=False/MinimumReplicasUnavailable@3');
    expect(read(status, { apiVersion: 'apps/v1', kind: 'Deployment' }).claim).toMatchObject({
      text: '0 of 1 ready',
      reason: 'MinimumReplicasUnavailable',
      since: Date.parse(at(3)),
    });
  });
});

describe('with a profile', () => {
  const types = {
    conditions: { ready: ['Warped', 'Oiled'], failure: ['Jam'], advisory: ['Degraded'] },
  };
  const state = { state: { field: 'status.code', ready: ['1'], failed: ['2'] } };

  test.each([
    [types, 'Warped=True Oiled=True Degraded=True Ready=False', 'ready'],
    [types, 'Warped=True', 'progressing'],
    [types, 'Warped=True Oiled=True Jam=Unknown', 'failed'],
    [state, { code: 2, phase: 'Ready' }, 'failed'],
    [state, { code: 3, phase: 'Ready' }, 'unknown'],
    [{ none: true }, { phase: 'Failed' }, 'unknown'],
  ])('%j reads %j as %s', (status, written, expected) => {
    expect(summaryOf(read(written, { profile: { status } }))).toBe(expected);
  });

  test('a pool is ready once it has as many members as it promises', () => {
    const profile = { pool: { size: 'spec.want', ready: 'status.have' } };
    const pool = (have) => read({ have }, { spec: { want: 2 }, profile });
    expect(pool(0)).toMatchObject({
      state: 'progressing',
      hasStatus: true,
      counts: { desired: 2, ready: 0 },
    });
    expect(pool(2).state).toBe('ready');
  });
});

test('any JSON gives a state, with a field that decided it and lanes of different names', () => {
  const key = fc.constantFrom(
    ...'conditions type status reason phase ready error replicas readyReplicas parents name observedGeneration containerStatuses state __proto__'.split(
      ' ',
    ),
  );
  const leaf = fc.oneof(
    fc.constantFrom('Ready', 'True', 'False', 'Failed', 'Running'),
    fc.jsonValue({ maxDepth: 1 }),
  );
  const { value } = fc.letrec((tie) => ({
    value: fc.oneof(
      { maxDepth: 4 },
      leaf,
      fc.array(tie('value'), { maxLength: 3 }),
      fc.dictionary(key, tie('value')),
    ),
  }));
  const kind = fc.constantFrom(
    ['a.b/v1', 'Loom'],
    ['v1', 'Pod'],
    ['batch/v1', 'Job'],
    ['apps/v1', 'Deployment'],
  );
  fc.assert(
    fc.property(kind, value, value, ([apiVersion, kind], spec, status) => {
      const reading = readStatus({ apiVersion, kind, metadata: { name: 'a' }, spec, status }, {});
      expect(REPORTED_STATES).toContain(reading.state);
      expect(reading.state === 'unknown' || reading.claim.field !== undefined).toBe(true);
      expect(reading.claim.grounds).toBeDefined();
      const names = reading.lanes.map((lane) => `${lane.kind} ${lane.type}`);
      expect(new Set(names).size).toBe(names.length);
    }),
    { seed: 31, numRuns: 1500 },
  );
});
