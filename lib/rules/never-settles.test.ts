import { ago, anvil, condition, logged, ready } from '@/server/engine/testing/observations';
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

testRule('never-settles', {
  fires: {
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
