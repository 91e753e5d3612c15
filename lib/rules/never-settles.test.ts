import { ago, anvil, condition, event, logged, ready } from '@/server/engine/testing/observations';
import { testRule } from '@/server/engine/testing/rule-table';

/** Ages in minutes, from the given one until now, a number of seconds apart. */
const every = (seconds, from) =>
  Array.from({ length: (from * 60) / seconds }, (_, index) => from - (index * seconds) / 60);
const subject = anvil({ status: ready() });
const passes = (seconds, from) => logged('info', 'Start reconciling', every(seconds, from));
const rewrites = (seconds, status) =>
  every(seconds, 16).map((age) => anvil({ status: { ...ready(), ...status(age) }, watched: age }));
const JOB = { kind: 'Job', apiVersion: 'batch/v1' };
const runs = (owner, ages, shape = {}) =>
  ages.map((age, index) =>
    anvil({
      kind: 'ForgeRun',
      name: `${owner}-run-${500 + index}`,
      owner: `Anvil/${owner}`,
      age,
      status: {
        phase: 'Succeeded',
        completionTime: ago(age),
        conditions: [condition('Complete', 'True', age)],
      },
      ...shape,
    }),
  );
const sibling = (ages) => [anvil({ name: 'south', status: ready() }), ...runs('south', ages)];

const changed = (age, kind = { kind: 'Deployment', apiVersion: 'apps/v1' }) =>
  anvil({
    ...kind,
    name: 'x',
    owner: 'Anvil/north',
    age,
    generation: 900,
    writes: { forge: 1 },
    status: ready(),
  });

const rolling = (first, count) =>
  event('Normal', 'Update', 'Performing rolling update', [first, 10, count]);

const scheduled = anvil({ status: { ...ready(), nextRunTime: ago(-1) } });

const remaking = (age, owner = subject) => [
  owner,
  logged('info', 'Creating Job north-install', every(45, 30)),
  anvil({ ...JOB, name: 'north-install', owner: 'Anvil/north', age }),
];

testRule('never-settles', {
  hints: {
    'steady runs, with no sibling to compare': [subject, ...runs('north', every(30, 5))],
    'steady runs, beside a sibling that starts none': [
      subject,
      ...runs('north', every(30, 5)),
      ...sibling([]),
    ],
  },
  fires: {
    'one Job that is made again and again': ['keeps replacing the same Job', remaking(0.75)],
    'a rolling update at every half-hourly pass': [
      'restarted or upgraded',
      [subject, rolling(1200, 40)],
    ],
    'a restart every few minutes': [
      'restarted or upgraded',
      [subject, logged('info', 'Performing rolling update', every(120, 50))],
    ],
    'a conflict on every pass': [
      'over and over',
      [
        subject,
        logged('error', 'the object has been modified; please apply your changes', every(6, 16)),
      ],
    ],
    'a change every few seconds': [
      'over and over',
      [subject, logged('info', 'Updating Deployment', every(6, 16))],
    ],
    'passes far beyond its interval': [
      'over and over',
      [anvil({ spec: { interval: '10m' }, status: ready() }), passes(6, 16)],
    ],
    'an Event that is counted every second': [
      'over and over',
      [subject, event('Normal', 'Updated', 'Updated the horn', [30, 1, 1800])],
    ],
    'a child that is changed all the time': ['keeps changing a Deployment', [subject, changed(60)]],
    'a pass every second': ['is reconciled over and over', [subject, passes(1, 16)]],
    'a write every second': [
      'is rewritten over and over',
      rewrites(1.5, (age) => ({ checkedAt: ago(age) })),
    ],
    'runs that come far faster than for its siblings': [
      'keeps making new ForgeRun resources',
      [subject, ...runs('north', every(30, 5)), ...sibling([3000, 1500])],
    ],
    'Jobs that come far faster than its siblings start runs': [
      'keeps making new Job resources',
      [subject, ...runs('north', every(30, 5), JOB), ...sibling([3000, 1500])],
    ],
  },
  staysQuiet: {
    'one Job that is made for each run of a schedule': remaking(0.75, scheduled),
    'one Job that is made at the interval that it asks for': remaking(
      0.75,
      anvil({ spec: { interval: '45s' }, status: ready() }),
    ),
    'half-hourly restarts on a schedule': [scheduled, rolling(1200, 40)],
    'a Job that is said to be created on every pass, and is old': remaking(600),
    'a rolling update for each edit': [
      anvil({ generation: 41, status: ready() }),
      rolling(1200, 40),
    ],
    'a nightly rolling update': [anvil({ age: 60_000, status: ready() }), rolling(57_600, 40)],
    'a child whose generation may count its status writes': [
      subject,
      changed(60, { kind: 'Hammer' }),
    ],
    'a regular check for upgrades': [
      subject,
      logged('info', 'Running upgrade checks', every(120, 50)),
    ],
    'many members that are restarted in turn': [
      subject,
      ...every(120, 50).map((age) => logged('info', `Restarting pod north-${age}`, [age])),
    ],
    'a poll every few seconds': [subject, passes(6, 16)],
    'runs that come whenever there is work': [
      subject,
      ...runs('north', [9, 8.9, 8, 6.5, 6.2, 5, 4, 3.9, 2, 1]),
    ],
    'runs at the interval of its spec': [
      anvil({ spec: { interval: '30s' }, status: ready() }),
      ...runs('north', every(30, 5)),
    ],
    'a child that has had many changes in a long life': [subject, changed(6000)],
    'a pass every half minute': [subject, passes(30, 60)],
    'a busy few minutes': [subject, passes(1, 5)],
    'a heartbeat': rewrites(10, (age) => ({ checkedAt: ago(age) })),
    'a figure of progress that keeps moving': rewrites(1.5, (age) => ({
      bytesDone: Math.round(-60 * age),
    })),
    'runs that come as fast for its siblings': [
      subject,
      ...runs('north', every(30, 5)),
      ...sibling(every(30, 5)),
    ],
  },
});
