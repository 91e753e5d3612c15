import { ago, anvil, anvilKind, failed, ready, secret } from '@/server/engine/testing/observations';
import { testRule } from '@/server/engine/testing/rule-table';

const spec = { credentials: { secretKeyRef: { name: 'bellows', key: 'token' } } };
const other = secret('tongs');

testRule('missing-reference', {
  fires: {
    'a status that says nothing of health': [
      'smithy/bellows',
      [anvil({ spec, status: { checksum: 'a1' } }), other],
    ],
    'no status, and no word on whether it should have one': [
      'Reports nothing',
      [anvil({ spec }), other],
    ],
    'a Secret that is absent among others': [
      'Reports Ready, but Secret smithy/bellows is not in this capture',
      [anvil({ spec, status: ready() }), other],
    ],
    'a namesake in another namespace': [
      'smithy/bellows',
      [anvil({ spec, status: ready() }), other, secret('bellows', { namespace: 'yard' })],
    ],
    'a missing key': [
      'has no key token',
      [anvil({ spec, status: ready() }), secret('bellows', { keys: ['Token'] })],
    ],
    'no status, where siblings have one': [
      'Reports nothing',
      [anvil({ spec }), anvil({ name: 'south', status: ready() }), other],
    ],
    'a promised output': [
      'its output Secret smithy/ingot',
      [anvil({ spec: { writeConnectionSecretToRef: { name: 'ingot' } }, status: ready() }), other],
    ],
  },
  staysQuiet: {
    'plain configuration for a resource that is yet to come': [
      anvil({ spec: { hammerRef: { name: 'sledge' } } }),
      anvil({ kind: 'Hammer', name: 'claw' }),
    ],
    'a Secret with the key': [
      anvil({ spec, status: ready() }),
      secret('bellows', { keys: ['token'] }),
    ],
    'a Secret whose keys are not shown': [anvil({ spec, status: ready() }), secret('bellows')],
    'a capture with no Secret of that namespace': [
      anvil({ spec, status: ready() }),
      secret('tongs', { namespace: 'yard' }),
    ],
    'an honest failure': [anvil({ spec, status: failed(60) }), other],
    'an optional reference': [
      anvil({ spec: { secretRef: { name: 'bellows', optional: true } }, status: ready() }),
      other,
    ],
    'a finished run': [
      anvil({ spec, status: { phase: 'Completed', completionTime: ago(90) } }),
      other,
    ],
    'a kind that never has a status': [anvilKind(false), anvil({ spec }), other],
    'a resource made a minute ago': [
      anvil({ spec, age: 1 }),
      anvil({ name: 'south', status: ready() }),
      other,
    ],
  },
});
