import { afterEach, expect, it, vi } from 'vitest';
import { proxyFor } from './network';

afterEach(() => vi.unstubAllEnvs());

it.each([
  ['https://api.invalid', '', 'http://proxy.invalid:3128/'],
  ['https://api.corp.invalid', '.corp.invalid', undefined],
  ['https://192.0.2.7:6443', 'other.invalid, 192.0.2.0/24', undefined],
  [
    'https://192.0.2.7:6443',
    '198.51.100.0/24,2001:db8::/32,192.0.2.0/99',
    'http://proxy.invalid:3128/',
  ],
  ['https://[2001:db8::1]', '2001:db8::/32', undefined],
  ['https://127.0.0.1:6443', '', undefined],
])('chooses for %s with NO_PROXY=%s', (server, exempt, expected) => {
  const variables = {
    https_proxy: '',
    no_proxy: '',
    HTTPS_PROXY: 'proxy.invalid:3128',
    NO_PROXY: exempt,
  };
  for (const [name, value] of Object.entries(variables)) vi.stubEnv(name, value);
  expect(proxyFor(new URL(server))?.href).toBe(expected);
});
