import { ago, anvil, failed, GROUP, ready, timeAgo } from '@/server/engine/testing/observations';
import { testRule } from '@/server/engine/testing/rule-table';

const HOUR = 60;
const DAY = 24 * HOUR;
const expiring = (age, status = ready()) => [anvil({ status: { ...status, notAfter: ago(age) } })];
const scheduled = (schedule, lastRun, spec = {}, shape = {}) =>
  anvil({
    ...shape,
    spec: { schedule, ...spec },
    status: { ...ready(), lastScheduleTime: ago(lastRun) },
  });
const backingUp = (status, backup = {}) => [
  anvil({
    spec: { backup: { schedule: '@hourly', ...backup } },
    status: { ...ready(), ...status },
  }),
];
const beating = (age) => [
  anvil({ status: { ...ready(), lastHeartbeatTime: ago(age), heartbeatPeriod: '3m' } }),
];

const refreshed = (age, spec = {}) =>
  anvil({
    spec: { refreshInterval: '1h', ...spec },
    status: { ...ready(), refreshTime: ago(age) },
  });
const hourly = anvil({ spec: { schedule: '0 * * * *' }, status: ready() });
const runsAt = (...ages) =>
  ages.map((age) =>
    anvil({
      kind: 'ForgeRun',
      name: `run-${age}`,
      owner: 'Anvil/north',
      age,
      status: { phase: 'Succeeded', completionTime: ago(age - 1) },
    }),
  );

const recurring = (disabled) => [
  anvil({
    spec: { recurrence: { schedule: '@every 1h', disabled } },
    status: { ...ready(), nextScheduledTime: ago(DAY) },
  }),
];

testRule('overdue', {
  fires: {
    'an expiry in seconds since 1970': [
      'it has expired',
      [anvil({ status: { ...ready(), expiration: timeAgo(DAY) / 1000 } })],
    ],
    'the next time of a trigger': [
      'a scheduled run is overdue',
      [anvil({ status: { ...ready(), trigger: { nextTriggeredTime: ago(DAY) } } })],
    ],
    'an interval with the time of its last run': [
      'stopped being refreshed',
      [anvil({ spec: { interval: '7m' }, status: { ...ready(5000), lastAnvilRunTime: ago(DAY) } })],
    ],
    'the stated time of a schedule in a part of the spec': [
      'a scheduled run is overdue',
      recurring(false),
    ],
    'a heartbeat with no stated period': [
      'heartbeat has stopped',
      [anvil({ status: { ...ready(), lastHeartbeatTime: ago(300) } })],
    ],
    'a renewal that never came': [
      'renewal is overdue',
      [anvil({ status: { ...ready(), renewalTime: ago(300), notAfter: ago(-9000) } })],
    ],
    'a refresh that has stopped': ['stopped being refreshed', [refreshed(300)]],
    'a schedule whose runs have stopped': ['run is overdue', [hourly, ...runsAt(400, 340)]],
    'an expiry that has passed': ['Reports Ready, but it has expired', expiring(2 * DAY)],
    'a schedule that stopped firing': ['run is overdue', [scheduled('0 * * * *', 7 * DAY)]],
    'a schedule with seconds': ['run is overdue', [scheduled('0 0 * * * *', 5 * HOUR)]],
    'the schedule of one of its parts': [
      'run is overdue',
      backingUp({ backup: { lastSuccessfulRun: ago(DAY) } }),
    ],
    'a schedule that records only its successes': [
      'run is overdue',
      [
        anvil({
          spec: { schedule: '@hourly' },
          status: { ...ready(), lastSuccessfulTime: ago(DAY) },
        }),
      ],
    ],
    'the expiry of its certificate': [
      'it has expired',
      [anvil({ status: { ...ready(), certificate: { notAfter: ago(DAY) } } })],
    ],
    'a fixed interval': ['run is overdue', [scheduled('@every 10m', HOUR)]],
    'a heartbeat that stopped': ['its heartbeat has stopped', beating(HOUR)],
    'a run past its timeout': [
      'outlasted its own timeout',
      [
        anvil({
          kind: 'ForgeRun',
          spec: { timeout: '1h' },
          status: { phase: 'Running', startTime: ago(90) },
        }),
      ],
    ],
    'a field that a profile names': [
      'it has expired',
      {
        clusters: [[anvil({ status: { ...ready(), coolsAt: ago(HOUR) } })]],
        profile: { match: { group: GROUP }, expiry: 'status.coolsAt' },
      },
    ],
  },
  hints: { 'an expiry beside a state that cannot be read': expiring(DAY, { phase: 'Redeemed' }) },
  isPending: {
    'one missed run': [scheduled('0 * * * *', 2 * HOUR)],
    // It is noon in UTC, so 09:00 has passed there.
    'a run that is late in UTC': [scheduled('0 9 * * *', 22 * HOUR)],
  },
  staysQuiet: {
    'an expiry that is a lifetime in seconds': [
      anvil({ status: { ...ready(), expiration: 3600 } }),
    ],
    'an interval of polling, with the time of a run that only a change starts': [
      anvil({ spec: { interval: '7m' }, status: { ...ready(5000), lastForgeRunTime: ago(DAY) } }),
    ],
    'the stated time of a schedule that is switched off': recurring(true),
    'later runs whose state cannot be read': [
      hourly,
      ...runsAt(600, 540),
      anvil({
        kind: 'ForgeRun',
        name: 'last',
        owner: 'Anvil/north',
        age: 0,
        status: { phase: 'Idle' },
      }),
    ],
    'a refresh time that moved only with an edit': [
      anvil({
        spec: { refreshInterval: '1h' },
        writes: { kubectl: DAY },
        status: { ...ready(), refreshTime: ago(DAY) },
      }),
    ],
    'a window for updates, with none to make': [
      anvil({
        spec: { update: { schedule: '@hourly' } },
        status: { ...ready(), lastUpdateTime: ago(DAY) },
      }),
    ],
    'a heartbeat that is written only at a change': [
      anvil({ status: { ...ready(300), lastHeartbeatTime: ago(300) } }),
    ],
    'a recent refresh': [refreshed(70)],
    'a refresh that a policy switches off': [refreshed(300, { refreshPolicy: 'OnChange' })],
    'a refresh that was only ever made once': [refreshed(6000)],
    'a time that may move only at a change': [
      anvil({ spec: { interval: '1m' }, status: { ...ready(), lastSyncTime: ago(300) } }),
    ],
    'a schedule whose runs go on': [hourly, ...runsAt(100, 40)],
    'an expiry in the future': expiring(-DAY),
    'an expiry that it reports': expiring(DAY, failed(DAY)),
    'a weekly schedule that ran on Monday': [scheduled('0 6 * * 1', 2 * DAY + 6 * HOUR)],
    'a suspended schedule': [scheduled('0 * * * *', 7 * DAY, { suspend: true })],
    'a schedule that was just edited': [
      scheduled('0 * * * *', 7 * DAY, {}, { writes: { kubectl: 30 } }),
    ],
    'a time zone in which it is not yet due': [
      scheduled('0 9 * * *', 22 * HOUR, { timeZone: 'America/New_York' }),
    ],
    'a schedule that waits for its last run': [
      scheduled('0 * * * *', 5 * HOUR),
      anvil({ kind: 'ForgeRun', name: 'slow', owner: 'Anvil/north', status: { phase: 'Running' } }),
    ],
    "a part's schedule beside the time of other work": backingUp({ lastSyncTime: ago(DAY) }),
    'a part that is switched off': backingUp({ lastBackupTime: ago(DAY) }, { enabled: false }),
    'the expiry of something that it once made': [
      anvil({ status: { ...ready(), lastBackup: { expiresAt: ago(DAY) } } }),
    ],
    'a schedule that has reached its end': [
      scheduled('0 * * * *', DAY, { endTime: ago(DAY - 10) }),
    ],
    'a schedule that records only when it was set up': [
      anvil({ spec: { schedule: '@hourly' }, status: { ...ready(), lastAppliedTime: ago(DAY) } }),
    ],
    'a recent success beside an old sync': [
      anvil({
        spec: { schedule: '@hourly' },
        status: { ...ready(), lastSuccessfulTime: ago(0), lastSyncTime: ago(DAY) },
      }),
    ],
    'text that is no schedule': [scheduled('on demand', 7 * DAY)],
    'a heartbeat that is on time': beating(2),
  },
});
