// @vitest-environment happy-dom
import { screen } from '@testing-library/react';
import { expect, test } from 'vitest';
import { renderScreen } from '@/components/testing';
import { OutsideLinks } from './outside-links';

test('fills in the templates that fit, and keeps cluster text out of their structure', async () => {
  const link = (name, url, more) => ({ name, url, for: 'resource', ...more });
  const links = [
    link('Logs', 'https://logs.example/?q={pod="{{name}}"}&from={{fromMs}}&to={{ to }}'),
    link('Argo CD', 'https://argo.example/applications/{{labels.app.kubernetes.io/instance}}'),
    link('Lacks its label', 'https://argo.example/{{labels.team}}'),
    link('Other kind', 'https://other.example', { match: { kinds: ['Gadget'] } }),
    link('Controllers only', 'https://other.example', { for: 'controller' }),
  ];
  const labels = { 'app.kubernetes.io/instance': 'shop' };
  const subject = { cluster: 'prod', kind: 'Widget', namespace: null, name: 'a&b=/#', labels };
  renderScreen(
    <OutsideLinks
      type="resource"
      subject={subject}
      range={{ from: 1000, to: 60_000 }}
      label="Open"
    />,
    { session: { links } },
  );
  const shown = await screen.findAllByRole('link');
  expect(shown.map((anchor) => anchor.getAttribute('href'))).toEqual([
    'https://logs.example/?q={pod="a%26b%3D%2F%23"}&from=1000&to=1970-01-01T00%3A01%3A00Z',
    'https://argo.example/applications/shop',
  ]);
});
