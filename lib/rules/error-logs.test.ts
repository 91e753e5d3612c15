import {
  ago,
  anvil,
  failed,
  logged,
  withPermission,
  ready,
  secret,
} from '@/server/engine/testing/observations';
import { testRule } from '@/server/engine/testing/rule-table';

const subject = anvil({ status: ready() });
const errors = (...ages) => logged('error', 'cannot light the furnace', ages);
const terminal = (age) => logged('error', 'terminal error: spec.heat is invalid', [age]);
const nameless = (logger) => logged('error', 'cannot light it', [5, 3, 1], { about: { logger } });
const pass = (age) => logged('info', 'Start reconciling', [age]);
const PLACES = [...'abcdef'].flatMap((row) => [...'uvwxyz'].map((column) => row + column));
const ownPod = { pod: 'north-1', about: {} };

const polls = logged(
  'info',
  'Checking the heat',
  Array.from({ length: 20 }, (_, pass) => 58 - 3 * pass),
);

testRule('error-logs', {
  fires: {
    'errors from the controller of a kind that has no other resource': [
      'keeps logging',
      [subject, nameless('controllers.Anvil')],
    ],
    'a failure with a cause that ends each pass, below the error level': [
      'keeps logging',
      [subject, logged('warn', 'failed to light it: access denied', [21, 11, 1])],
    ],
    'one task that fails each time, among passes that do not': [
      'keeps logging errors',
      [anvil({ status: ready() }), polls, logged('error', 'cannot rotate', [41, 21, 1])],
    ],
    'a wait for something that never comes': [
      'keeps logging',
      [subject, logged('error', 'waiting for fuel: secrets "coal" not found', [20, 15, 10, 5, 1])],
    ],
    'one error, over and over, in a pod named after it': [
      'one of its pods',
      [
        subject,
        logged('error', 'cannot reach the primary', [30, 24, 18, 12, 6, 1], {
          pod: 'north-data-0',
          about: {},
        }),
      ],
    ],
    'a race that is lost every time': [
      'keeps logging',
      [subject, logged('error', 'cannot create it: already exists', [20, 15, 10, 5, 1])],
    ],
    'errors about a part of it': [
      'keeps logging',
      [subject, logged('error', 'cannot heat smithy/north/horn', [5, 3, 1], { about: {} })],
    ],
    'repeated errors': [
      'Reports Ready, but its controller keeps logging errors',
      [subject, errors(5, 3, 1)],
    ],
    'errors that stopped, with no sign of a recovery': [
      'logged errors about it, and no success since',
      [subject, errors(20, 19, 18)],
    ],
    'errors at full back-off': ['keeps logging', [subject, errors(48, 31.4, 14.7)]],
    'a success that is only a step of each failing pass': [
      'keeps logging',
      [subject, logged('info', 'Successfully reconciled', [5.01, 3.01, 1.01]), errors(5, 3, 1)],
    ],
    'one error, over and over, in its own pod': [
      'one of its pods',
      [subject, logged('error', 'cannot reach the primary', [30, 24, 18, 12, 6, 1], ownPod)],
    ],
    'a terminal error, however long ago': ['has given up on it', [subject, terminal(50)]],
    'giving up after a few retries': [
      'has given up on it',
      [subject, errors(9.02, 9.01), logged('error', 'Error updating, giving up', [9])],
    ],
    'a last pass that failed, where every pass is logged': [
      'last word on it is an error',
      [subject, pass(10), errors(10)],
    ],
    'more wordings in each pass than are kept': [
      'keeps logging',
      [
        subject,
        ...[9, 6, 3].flatMap((age) =>
          PLACES.map((place) => logged('error', `cannot reach ${place}`, [age])),
        ),
      ],
    ],
  },
  hints: {
    'a lack that is noted below the error level on every pass': [
      subject,
      logged('info', 'could not add a bell: no such kind is registered', [21, 11, 1]),
    ],
    'a failure below the error level that each pass gets past': [
      subject,
      logged('warn', 'failed to light it: access denied', [21, 11, 1]),
      logged('info', 'Checking the heat', [20.99, 10.99, 0.99]),
    ],
    'one error that may have been retried in silence': [subject, errors(10)],
    'a burst shorter than a minute': [subject, errors(1.5, 1.2, 1.1)],
    'lines that only sound like errors': [
      subject,
      logged('info', 'Trying again', [5, 3, 1], {
        about: { key: 'smithy/north', reason: 'failed to light it' },
      }),
    ],
  },
  isPending: { 'errors that have only just begun': [subject, errors(0.3, 0.1)] },
  staysQuiet: {
    'errors that may be about another of its kind': [
      subject,
      anvil({ name: 'south', status: ready() }),
      nameless('controllers.Anvil'),
    ],
    'errors from another part of the operator': [subject, nameless('telemetry')],
    'a few accidents among clean passes': [
      anvil({ status: ready() }),
      polls,
      logged('error', 'rate limited', [49, 31, 1]),
    ],
    'errors followed by a pass that only the status shows': [
      anvil({ status: { ...ready(), lastChecked: ago(2) } }),
      errors(20, 19, 18),
    ],
    'errors that stopped after an edit': [
      anvil({ status: ready(), writes: { kubectl: 17 } }),
      errors(20, 19, 18),
    ],
    'errors that stopped once a Secret that it names was made': [
      anvil({ spec: { secretRef: { name: 'coal' } }, status: ready() }),
      secret('coal', { age: 17 }),
      errors(20, 19, 18),
    ],
    'errors that stopped when its controller made something for it': [
      subject,
      secret('ingot', { age: 17, owner: 'Anvil/north' }),
      errors(20, 19, 18),
    ],
    'a race that is lost twice': [
      subject,
      logged('error', 'cannot create it: already exists', [5, 1]),
    ],
    'errors followed by a success': [
      subject,
      errors(9, 7, 5),
      logged('info', 'Successfully reconciled', [4]),
    ],
    'errors followed by a clean pass': [
      subject,
      errors(20, 19, 18),
      logged('info', 'Start reconciling', [16]),
    ],
    'errors from before it became ready': [anvil({ status: ready(2) }), errors(9, 7, 5)],
    'a terminal error that a later pass got past': [subject, terminal(50), pass(20)],
    'one error, and then a retry that brought none': [subject, pass(10), errors(10), pass(9.99)],
    'the errors of another program': [
      ...withPermission([subject]),
      anvil({ kind: 'Pod', apiVersion: 'v1', name: 'backup-operator-0', status: ready() }),
      logged('error', 'cannot save it', [5, 3, 1], {
        pod: 'backup-operator-0',
        about: { key: 'smithy/north' },
      }),
    ],
    'errors that stopped two back-offs ago': [subject, errors(50, 45, 40)],
    'update conflicts': [
      subject,
      logged('error', 'the object has been modified; please apply your changes', [5, 3, 1]),
    ],
    'an honest failure': [anvil({ status: failed(9) }), errors(5, 3, 1)],
    'errors about a namesake': [
      subject,
      anvil({ namespace: 'yard', status: failed(9) }),
      logged('error', 'cannot light the furnace', [5, 3, 1], {
        about: { controllerKind: 'Anvil', namespace: 'yard', name: 'north' },
      }),
    ],
    'errors about an earlier life': [anvil({ age: 2 }), errors(9, 7, 5)],
    'the odd error in its own pod': [
      subject,
      logged('error', 'syntax error in a query', [30, 6, 1], ownPod),
    ],
  },
});
