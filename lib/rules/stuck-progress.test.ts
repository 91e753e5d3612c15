import { anvil, logged, progressing, ready } from '@/server/engine/testing/observations';
import { testRule } from '@/server/engine/testing/rule-table';

const copying = (bytesDone, watched) =>
  anvil({ status: { ...progressing(120), progress: { bytesDone } }, watched });
const retrying = (attempts, watched) =>
  anvil({ status: { ...progressing(120), attempts }, watched });

testRule('stuck-progress', {
  fires: {
    'a long wait': ['shows no sign of advancing', [anvil({ status: progressing(45) })]],
    'a counter of attempts': ['no sign of advancing', [retrying(1, 20), retrying(2, 5)]],
    'progress that has stopped': ['no sign of advancing', [copying(1, 60), copying(2, 50)]],
  },
  staysQuiet: {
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
