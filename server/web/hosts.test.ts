import { expect, it } from 'vitest';
import { isOurHost, refuseExposure } from './hosts';

const laptop = { host: '127.0.0.1' };
const pod = { host: '0.0.0.0', publicUrl: 'https://ops.example/cc', allowHost: ['crosscheck.svc'] };

it.each([
  ['localhost:4310', laptop, true],
  ['LOCALHOST', laptop, true],
  ['127.0.0.1:9000', laptop, true],
  ['[::1]:4310', laptop, true],
  ['evil.example', laptop, false],
  ['localhost.evil.example', laptop, false],
  ['127.0.0.1.evil.example', laptop, false],
  ['evil.example@localhost', laptop, false],
  ['192.0.2.7:4310', laptop, false],
  ['', laptop, false],
  ['192.0.2.7:4310', pod, true],
  ['ops.example', pod, true],
  ['crosscheck.svc:80', pod, true],
  ['evil.example', pod, false],
])('%j to %j: %s', (host, policy, expected) => {
  expect(isOurHost(host, policy)).toBe(expected);
});

it('listens beyond loopback only with sign-in, or when told to', () => {
  expect(() => refuseExposure(pod, false)).toThrow('--allow-unauthenticated-access');
  expect(() => refuseExposure(pod, true)).not.toThrow();
  expect(() => refuseExposure({ ...pod, allowUnauthenticatedAccess: true }, false)).not.toThrow();
  expect(() => refuseExposure(laptop, false)).not.toThrow();
});
