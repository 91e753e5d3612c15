import { expect, it } from 'vitest';
import { identityOf, recognise } from './cluster-identity';

const WIDGET = '/apis/example.com/v1/namespaces/shop/widgets/a';
const pem = (name) => `-----BEGIN CERTIFICATE-----\n${name}\n-----END CERTIFICATE-----\n`;

function configured({ ca = ['old'], server = 'https://prod.invalid', context = 'prod', name }) {
  const cluster = { server, 'certificate-authority-data': btoa(ca.map(pem).join('')) };
  return identityOf({ name: context, cluster }, name ?? context);
}

/** Starts once with each setting, on one database, and counts the sources that it ends with. */
async function sourcesAfter(starts, stored = []) {
  for (const start of starts) {
    const identity = await recognise(configured(start), stored, async (path) =>
      path === WIDGET ? start.widget : start.uid,
    );
    const metadata = { namespace: 'shop', name: 'a', uid: start.widget };
    const witnesses = [{ apiVersion: 'example.com/v1', plural: 'widgets', metadata }];
    stored = [{ ...identity, witnesses }, ...stored.filter(({ key }) => key !== identity.key)];
  }
  return stored.length;
}

it.each([
  ['a CA is rotated in steps, with no uid', [{}, { ca: ['old', 'new'] }, { ca: ['new'] }]],
  ['a CA is replaced', [{ uid: 'a' }, { uid: 'a', ca: ['new'] }]],
  ['a CA is replaced, with no uid', [{ widget: 'w' }, { widget: 'w', ca: ['new'] }]],
  ['its address changes', [{ uid: 'a' }, { uid: 'a', server: 'https://moved.invalid' }]],
  ['it is down at one start', [{ uid: 'a' }, { ca: ['new', 'old'] }, { uid: 'a', ca: ['newer'] }]],
  ['it gets another display name', [{}, { name: 'renamed' }]],
])('is one cluster when %s', async (_, starts) => {
  expect(await sourcesAfter(starts)).toBe(1);
});

it.each([
  ['it is rebuilt with a new CA', [{ widget: 'w' }, { widget: 'x', ca: ['new'] }]],
  ['it is rebuilt with its old CA', [{ uid: 'a' }, { uid: 'b' }, {}, { uid: 'b' }]],
  ['two contexts lead to it', [{ uid: 'a' }, { uid: 'a', context: 'as-guest' }]],
  ['a root CA is shared', [{ ca: ['root', 'a'] }, { ca: ['root', 'b'], name: 'other' }]],
])('is two clusters when %s', async (_, starts) => {
  expect(await sourcesAfter(starts)).toBe(2);
});

it('keeps the key that the first release stored, also if the bundle has grown since', async () => {
  const released = { key: 'cluster-d3ceb62cbe2d43fe', cluster: 'prod', type: 'cluster' };
  for (const ca of [['old'], ['old', 'new']]) {
    expect((await recognise(configured({ ca }), [released], async () => 'a')).key).toBe(
      released.key,
    );
  }
});
