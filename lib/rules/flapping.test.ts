import { ago, anvil, failed, progressing, ready } from '@/server/engine/testing/observations';
import { testRule } from '@/server/engine/testing/rule-table';

const trips = (starts, length, away) => [
  anvil({ status: ready(), watched: 200 }),
  ...starts.flatMap((age) => [
    anvil({ status: away(age), watched: age }),
    anvil({ status: ready(age - length), watched: age - length }),
  ]),
];
const afterRun = anvil({ status: { ...ready(7), lastSyncTime: ago(7) }, watched: 6 });

const swinging = (seconds, spec) =>
  Array.from({ length: 27 }, (_, turn) =>
    anvil({
      spec,
      status: { phase: turn % 2 ? 'Pending' : 'Ready' },
      watched: ((27 - turn) * seconds) / 120,
    }),
  );

testRule('flapping', {
  fires: {
    'short passes that come every ten seconds': ['Stopped being ready and recovered', swinging(10)],
    'runs that keep failing': ['recovered 3 times', [...trips([50, 30, 10], 3, failed), afterRun]],
    'three failures in an hour': ['recovered 3 times', trips([50, 30, 10], 0.2, failed)],
    'more round trips than are kept': [
      'recovered over 10 times',
      trips(
        Array.from({ length: 30 }, (_, index) => 40 - index),
        0.2,
        failed,
      ),
    ],
    'long spells of progressing': ['recovered 3 times', trips([50, 30, 10], 3, progressing)],
  },
  staysQuiet: {
    'short passes at the interval that it asks for': swinging(10, { interval: '10s' }),
    'short passes that come every minute': swinging(60),
    'the runs of a schedule': [...trips([50, 30, 10], 3, progressing), afterRun],
    'two round trips': trips([30, 10], 3, failed),
    'round trips spread over hours': trips([150, 80, 10], 3, failed),
    'routine passes of seconds': trips([50, 30, 10], 0.05, progressing),
    'waits for a dependency': trips([50, 30, 10], 3, (age) =>
      progressing(age, 'DependencyNotReady'),
    ),
    'a spec that changes': [
      ...trips([50, 30], 3, failed),
      anvil({ spec: { heat: 2 }, status: ready(27), watched: 20 }),
      ...trips([10], 3, failed).slice(1),
    ],
  },
});
