import { expect, it } from 'vitest';
import { clusterNamer } from './cluster-names';
import { listedNamespaceOf, logPlaceOf } from './layout';

it.each([
  ['x/image/namespaces/ops/pods/p/c/c/logs/current.log', undefined],
  ['x/image/namespaces/ops/pods/p/c/c/logs/previous.insecure.log', 'previous'],
  ['x/namespaces/ops/v1/pod/p/c/previous.log', 'previous'],
  ['x/hub/namespaces/ops/pods/p/c/current.log', undefined],
  ['x/cluster-resources/pods/logs/ops/p/c-previous.log', 'previous'],
  ['x/clusters/main/logs/ops/deployment/p/c.log', undefined],
  ['x/node/pods/ops_p_1234/c/2.log', '2'],
])('knows the container of %s', (path, run) => {
  expect(logPlaceOf(path)).toEqual({ namespace: 'ops', pod: 'p', container: 'c', run });
});

it('takes only the name of a pod for the layout of a Harvester bundle', () => {
  expect(logPlaceOf('x/logs/ops/manager-x7k2p/c.log')).toMatchObject({ pod: 'manager-x7k2p' });
  expect(logPlaceOf('x/logs/nightly/2025-03-04/operator.log')).toBeUndefined();
});

it.each([
  ['x/namespaces/shop/core/secrets.yaml', 'shop'],
  ['x/cluster-resources/services/shop.json', 'shop'],
  ['x/shop/services.json', 'shop'],
  ['x/secrets.yaml', undefined],
])('knows the namespace that %s lists', (path, namespace) => {
  expect(listedNamespaceOf(path)).toBe(namespace);
});

it.each([
  ['loose files', { 'x/a.yaml': 'x', 'x/more/b.yaml': 'x' }],
  [
    'named folders',
    { 'x/clusters/a/w.yaml': 'a', 'x/clusters/b/resources/ns/W/w.yaml': 'b', 'x/w.yaml': 'x' },
  ],
  ['one named folder', { 'x/clusters/a/w.yaml': 'a', 'x/w.yaml': 'a' }],
  [
    'must-gather with two images',
    { 'x/a-sha256-0f/namespaces/n/g/w.yaml': 'x', 'x/b-sha256-1e/namespaces/n/g/w.yaml': 'x' },
  ],
  [
    'a namespace called clusters',
    { 'x/namespaces/clusters/g/ws/w.yaml': 'x', 'x/namespaces/n/g/clusters/w.yaml': 'x' },
  ],
  ['kubectl-gather', { 'x/hub/cluster/g/ws/w.yaml': 'hub', 'x/dr/namespaces/n/g/ws/w.yaml': 'dr' }],
  [
    'two gathers',
    { 'x/1/hub/cluster/g/ws/w.yaml': 'x/1/hub', 'x/2/hub/cluster/g/ws/w.yaml': 'x/2/hub' },
  ],
  [
    'Sylva',
    {
      'x/management-cluster-dump/Ws.yaml': 'management',
      'x/workload-cluster-dump/ns/pods.yaml': 'workload',
      'x/crust-gather.tar.gz/crust-gather/management/namespaces/n/v1/pod/p.yaml': 'management',
    },
  ],
])('names the clusters of %s', (_, expected) => {
  const paths = Object.keys(expected);
  expect(paths.map(clusterNamer(paths, 'x'))).toEqual(Object.values(expected));
});
