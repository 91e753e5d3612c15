import { expect, test } from 'vitest';
import {
  ago,
  anvil,
  anvilKind,
  failed,
  GROUP,
  NOW,
  ready,
  secret,
} from '@/server/engine/testing/observations';
import { findingsIn, onlyAsCapture, testRule } from '@/server/engine/testing/rule-table';

const spec = { credentials: { secretKeyRef: { name: 'bellows', key: 'token' } } };
const other = secret('tongs');

const withOutput = (name) => [
  anvil({ name, status: ready() }),
  secret(`${name}-key`, { owner: `Anvil/${name}` }),
];

test('a capture that lacks many of the objects that one resource names gives only hints', () => {
  const secretRefs = ['a', 'b', 'c'].map((name) => ({ name }));
  const findings = findingsIn([anvil({ spec: { secretRefs }, status: ready() }), other]);
  expect(findings.map(({ severity }) => severity)).toEqual(['info', 'info', 'info']);
});

const withWorkload = (name) => [
  anvil({ name, status: ready() }),
  anvil({ kind: 'Deployment', apiVersion: 'apps/v1', name, owner: `Anvil/${name}` }),
];
const entries = ['a', 'b'].map((name) => ({ id: `smithy_${name}_${GROUP}_Hammer` }));
const applying = (spec) => [
  anvil({ spec, status: { ...ready(), inventory: { entries } } }),
  anvil({ kind: 'Hammer', name: 'a' }),
  {
    type: 'coverage',
    group: GROUP,
    kind: 'Hammer',
    namespace: '',
    state: 'listed',
    selected: true,
    at: 0,
  },
];

const withSecret = (name) => [
  anvil({ spec: { secretName: 'bellows' }, status: ready() }),
  secret(name, { owner: 'Anvil/north' }),
];

const bound = (deletionPolicy) => [
  anvil({ spec: { deletionPolicy, hammerRef: { name: 'sledge', uid: 'gone' } }, status: ready() }),
  anvil({ kind: 'Hammer', name: 'claw' }),
];

const targeting = (name) =>
  anvil({ name, spec: { target: { name, creationPolicy: 'Owner' } }, status: ready() });

testRule('missing-reference', {
  fires: {
    'an output that its siblings have, and that a field only seems to name': [
      'its output Secret smithy/north',
      [
        ...['north', 'south', 'east'].map(targeting),
        ...['south', 'east'].map((name) => secret(name, { owner: `Anvil/${name}` })),
      ],
    ],
    'what it is bound to, and is deleted with': ['Hammer smithy/sledge', bound('Delete')],
    'a missing Secret beside another that it owns': [
      'Secret smithy/bellows',
      withSecret('bellows-copy'),
    ],
    'a Secret that its status names': [
      'its output Secret smithy/north-login',
      [anvil({ status: { ...ready(), binding: { name: 'north-login' } } }), other],
    ],
    'a workload that its siblings have': [
      'its output Deployment smithy/north',
      [anvil({ status: ready() }), ...withWorkload('south'), ...withWorkload('west')],
    ],
    'an entry of its inventory': ['its output Hammer smithy/b', applying({})],
    'an entry of an inventory whose destination is this cluster': [
      'its output Hammer smithy/b',
      applying({ destination: { server: 'https://kubernetes.default.svc', name: '' } }),
    ],
    'a status that says nothing of health': [
      'smithy/bellows',
      [anvil({ spec, status: { checksum: 'a1' } }), other],
    ],
    'no status, and no word on whether it should have one': [
      'Reports nothing',
      [anvil({ spec }), other],
    ],
    'a Secret that is absent among others': [
      'Reports Ready, but Secret smithy/bellows',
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
    "kubectl's NotFound, with no listing": [
      'smithy/bellows',
      [
        anvil({ spec, status: ready() }),
        {
          type: 'gone',
          key: { group: '', kind: 'Secret', namespace: 'smithy', name: 'bellows' },
          at: NOW,
        },
      ],
    ],
    'a field that resolves for its siblings': [
      'Hammer smithy/claw',
      [
        anvil({ spec: { hammer: 'claw' }, status: ready() }),
        anvil({ name: 'south', spec: { hammer: 'sledge' }, status: ready() }),
        anvil({ kind: 'Hammer', name: 'sledge' }),
      ],
    ],
    'a field of any name that leads to a Secret for its siblings': [
      'Secret smithy/north-creds',
      [
        ...['north', 'south', 'east', 'west'].map((name) =>
          anvil({ name, spec: { login: `${name}-creds` }, status: ready() }),
        ),
        ...['south', 'east', 'west'].map((name) => secret(`${name}-creds`)),
      ],
    ],
    'an output that its siblings have': [
      'its output Secret smithy/north-key',
      [anvil({ status: ready() }), ...withOutput('south'), ...withOutput('west')],
    ],
    'what an object with no state needs': [
      'it depends on that through Hammer smithy/sledge',
      [
        anvil({ spec: { hammerRef: { name: 'sledge' } }, status: ready() }),
        anvil({ kind: 'Hammer', name: 'sledge', spec }),
        other,
      ],
    ],
  },
  staysQuiet: {
    'what it was bound to, and is retained after': bound('Retain'),
    'a name that is the start of the name of a Secret that it owns': withSecret('bellows-north'),
    'an inventory that is applied to another cluster': applying({ kubeConfig: {} }),
    'an inventory for a cluster that it names': applying({ clusterRef: { name: 'edge' } }),
    'an inventory for a named destination, beside an empty server': applying({
      destination: { server: '', name: 'edge' },
    }),
    'an inventory for a server that only begins like this one': applying({
      destination: { server: 'https://kubernetes.default.edge.example' },
    }),
    'plain configuration for a resource that is yet to come': [
      anvil({ spec: { hammerRef: { name: 'sledge' } } }),
      anvil({ kind: 'Hammer', name: 'claw' }),
    ],
    'a Secret with the key': [
      anvil({ spec, status: ready() }),
      secret('bellows', { keys: ['token'] }),
    ],
    'a Secret whose keys are not shown': onlyAsCapture([
      anvil({ spec, status: ready() }),
      secret('bellows'),
    ]),
    'a capture with no Secret of that namespace': onlyAsCapture([
      anvil({ spec, status: ready() }),
      secret('tongs', { namespace: 'yard' }),
    ]),
    'a Secret that was saved by itself': onlyAsCapture([
      anvil({ spec, status: ready() }),
      { ...other, savedSingly: true },
    ]),
    'a name that leads nowhere for its siblings either': [
      anvil({ spec: { hammer: 'claw' }, status: ready() }),
      anvil({ name: 'south', spec: { hammer: 'peen' }, status: ready() }),
      anvil({ kind: 'Hammer', name: 'sledge' }),
    ],
    'an output that only some of its siblings have': [
      anvil({ status: ready() }),
      ...withOutput('south'),
      anvil({ name: 'west', status: ready() }),
    ],
    'a value that is only named like a Secret': [
      anvil({ spec: { login: 'north-creds' }, status: ready() }),
      other,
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
