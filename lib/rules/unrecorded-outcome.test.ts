import { ago, anvil, condition, logged, ready } from '@/server/engine/testing/observations';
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

const deploying = anvil({ age: 60, status: { phase: 'Deploying' } });
const part = (age) =>
  anvil({ kind: 'Hammer', name: 'x', owner: 'Anvil/north', status: ready(age) });
const job = (name) =>
  anvil({
    kind: 'Job',
    apiVersion: 'batch/v1',
    name,
    owner: 'Anvil/north',
    status: { conditions: [condition('Complete', 'True', 40)] },
  });

const withPod = (name, status = { state: 'Starting' }) => [
  anvil({ generation: 4, status }),
  anvil({
    kind: 'Pod',
    apiVersion: 'v1',
    name,
    age: 90,
    owner: 'Anvil/north',
    status: { phase: 'Failed' },
  }),
];

const launched = (outcome, kind = 'ForgeRun') => [
  anvil({ kind, status: { phase: 'Running' } }),
  anvil({
    kind: 'Job',
    apiVersion: 'batch/v1',
    name: 'launcher',
    owner: `${kind}/north`,
    status: { conditions: [condition(outcome, 'True', 40)] },
  }),
  anvil({
    kind: 'StatefulSet',
    apiVersion: 'apps/v1',
    name: 'north',
    owner: `${kind}/north`,
    spec: { replicas: 1 },
    status: { replicas: 1, readyReplicas: 1 },
  }),
];

testRule('unrecorded-outcome', {
  fires: {
    'a run whose Job has failed, while its workers stand': [
      'all that it started has ended',
      launched('Failed'),
    ],
    'an undated wait for its own Pod, which has failed': [
      'all that it started has ended',
      withPod('north'),
    ],
    'a run whose state is under a key that names it': [
      'all that it started has ended',
      [anvil({ kind: 'ForgeRun', status: { runStatus: 'RUNNING' } }), step('a', ended(40))],
    ],
    'a kind of any name that is running, and whose own Job has ended': [
      'all that it started has ended',
      [anvil({ status: { phase: 'Running' } }), job('north')],
    ],
    'a phase of work whose Job has ended': ['all that it started has ended', [deploying, job('x')]],
    'parts that have long been ready': ['all that it owns has become ready', [deploying, part(35)]],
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
    'a service with a failed Job beside its workload': launched('Failed', 'Anvil'),
    'a wait that began long after its own Pod ended': withPod('north', {
      conditions: [condition('Ready', 'False', 20, { reason: 'Provisioning' })],
    }),
    'a run whose Job has set up its workers': launched('Complete'),
    'an undated wait beside some other Pod that has failed': withPod('helper'),
    'a service whose set-up Job has ended': [
      anvil({ status: { phase: 'Running' } }),
      job('north-init'),
    ],
    'parts that became ready a little while ago': [deploying, part(15)],
    'work that goes on inside parts that are ready': [
      deploying,
      part(35),
      logged('info', 'copied 40%', [15]),
      logged('info', 'copied 60%', [5]),
    ],
    'a run with a step at work': [run, step('a', ended(40)), step('b', { phase: 'Running' })],
    'a run between two steps': [run, step('a', ended(2))],
    'a run that owns nothing': [run],
    'a wait that began after the object was ready': [waiting, hammer(ready(90))],
    'a wait for what is not ready': [waiting, hammer({ phase: 'Pending' })],
  },
});
