import { ago, anvil, condition, ready } from '@/server/engine/testing/observations';
import { testRule } from '@/server/engine/testing/rule-table';

const run = anvil({ kind: 'ForgeRun', status: { phase: 'Running', startTime: ago(300) } });
const step = (name, status) => anvil({ kind: 'StepRun', name, owner: 'ForgeRun/north', status });
const ended = (age, phase = 'Succeeded') => ({ phase, completionTime: ago(age) });
const waiting = anvil({
  spec: { hammerRef: { name: 'sledge' } },
  status: {
    conditions: [condition('Ready', 'Unknown', 60, { message: 'Waiting for sledge to be ready' })],
  },
});
const hammer = (status) => anvil({ kind: 'Hammer', name: 'sledge', status });

testRule('unrecorded-outcome', {
  fires: {
    'a run whose steps have all ended': [
      'all that it started has ended',
      [run, step('a', ended(40)), step('b', ended(20, 'Failed'))],
    ],
    'a wait for what has become ready': [
      'what it waits for is there now',
      [waiting, hammer(ready(30))],
    ],
  },
  staysQuiet: {
    'a run with a step at work': [run, step('a', ended(40)), step('b', { phase: 'Running' })],
    'a run between two steps': [run, step('a', ended(2))],
    'a run that owns nothing': [run],
    'a wait that began after the object was ready': [waiting, hammer(ready(90))],
    'a wait for what is not ready': [waiting, hammer({ phase: 'Pending' })],
  },
});
