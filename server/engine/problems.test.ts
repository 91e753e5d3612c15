// What the engine has to put into verdicts for problems to be grouped, and for their pages to tell the cause.
import { expect, test } from 'vitest';
import { groupBy } from '@/lib/model/group-by';
import { placeTroubles, titleOf } from '@/lib/problems/group';
import { troublesOf } from '@/lib/problems/trouble';
import { profileSchema } from '@/lib/profiles/schema';
import { parseYamlFile } from '@/server/config/yaml-file';
import { LiveEngine } from './testing/live-engine';
import {
  anvil,
  anvilKind,
  condition,
  failed,
  GROUP,
  logged,
  operatorPod,
  ready,
} from './testing/observations';

const troublesIn = (live) =>
  live.engine.judged().flatMap(({ key, id, verdict }) =>
    troublesOf({ ...verdict, source: 'lab', id, key, stateSince: 0 }).map((one) => ({
      ...one,
      name: key.name,
    })),
  );

/** Each problem's resources, from the top down to the cause. */
const problemsIn = (live) =>
  [...groupBy([...placeTroubles(troublesIn(live))], ([, { root }]) => root.cause).values()]
    .map((all) =>
      all
        .sort(([, a], [, b]) => b.depth - a.depth)
        .map(([{ name }]) => name)
        .join(' '),
    )
    .sort();

const parent = (apiVersion, kind, rest) =>
  anvil({ apiVersion, kind, name: 'parent', namespace: 'gitops', ...rest });
const child = (metadata, status = failed(5)) => anvil({ status, metadata });
const NORTH = { group: GROUP, kind: 'Anvil', namespace: 'smithy', name: 'north' };
const TIMED_OUT = failed(5, 'Helm upgrade failed: context deadline exceeded');
const flux = (status = TIMED_OUT) => parent('helm.toolkit.fluxcd.io/v2', 'HelmRelease', { status });
const BY_FLUX = {
  labels: { 'helm.toolkit.fluxcd.io/name': 'parent', 'helm.toolkit.fluxcd.io/namespace': 'gitops' },
};
const byHelm = (name) => ({
  annotations: { 'meta.helm.sh/release-name': name, 'meta.helm.sh/release-namespace': 'smithy' },
});
const k3s = parent('helm.cattle.io/v1', 'HelmChart', {
  spec: { chart: 'forge', targetNamespace: 'smithy' },
  status: TIMED_OUT,
});
const crossplane = parent('helm.crossplane.io/v1beta1', 'Release', {
  metadata: { annotations: { 'crossplane.io/external-name': 'bellows' } },
  spec: { forProvider: { chart: { name: 'forge' }, namespace: 'smithy' } },
  status: TIMED_OUT,
});
const HELM_OPERATORS = ['crossplane', 'flux', 'rancher'].map((name) =>
  parseYamlFile(`lib/profiles/builtin/${name}.yaml`, profileSchema),
);
const profiled = () => new LiveEngine([], HELM_OPERATORS);

test.each([
  ['a Crossplane Release', crossplane, byHelm('bellows')],
  ['a Flux HelmRelease with no inventory', flux(), BY_FLUX],
  ['a release that Helm has marked', k3s, byHelm('parent')],
  [
    'an Argo CD Application',
    parent('argoproj.io/v1alpha1', 'Application', {
      status: { health: { status: 'Degraded' }, resources: [NORTH] },
    }),
    {},
  ],
  [
    'a Crossplane composite',
    anvil({
      kind: 'XForge',
      name: 'parent',
      spec: { resourceRefs: [{ apiVersion: `${GROUP}/v1`, kind: 'Anvil', name: 'north' }] },
      status: {
        conditions: [
          condition('Ready', 'False', 5, {
            reason: 'Creating',
            message: 'Unready resources: furnace',
          }),
        ],
      },
    }),
    {},
  ],
])('%s joins the problem of what it applied, whichever fails first', (_, above, marks) => {
  expect(problemsIn(profiled().start(above).see(child(marks)))).toEqual(['parent north']);
  expect(problemsIn(profiled().start(child(marks)).see(above))).toEqual(['parent north']);
});

test.each([
  ['helm.cattle.io/v1', 'HelmChart'],
  ['helm.toolkit.fluxcd.io/v2', 'HelmRelease'],
])("with no profile, a release of %s is followed by Helm's own marks", (apiVersion, kind) => {
  const spec = { chart: 'forge', releaseName: 'bellows', targetNamespace: 'smithy' };
  const above = parent(apiVersion, kind, { spec, status: TIMED_OUT });
  const below = child({ ...BY_FLUX, ...byHelm('bellows') });
  expect(problemsIn(new LiveEngine().start(above, below))).toEqual(['parent north']);
});

test.each([
  ['is of another release', k3s, byHelm('other')],
  [
    'is not what the release failed on',
    flux(failed(5, 'pre-upgrade hooks failed: context deadline exceeded')),
    BY_FLUX,
  ],
])('a failure that %s stays apart', (_, above, marks) => {
  expect(problemsIn(profiled().start(above, child(marks)))).toEqual(['north', 'parent']);
});

test.each([
  ['release', flux()],
  [
    'inventory',
    parent('kustomize.toolkit.fluxcd.io/v1', 'Kustomization', {
      status: { ...TIMED_OUT, inventory: { entries: [{ id: 'smithy_web_apps_Deployment' }] } },
    }),
  ],
])('a failure is followed through its %s down to the failing pod', (_, above) => {
  const deployment = (readyReplicas) =>
    anvil({
      apiVersion: 'apps/v1',
      kind: 'Deployment',
      name: 'web',
      metadata: BY_FLUX,
      spec: { replicas: 1 },
      status: {
        replicas: 1,
        updatedReplicas: 1,
        readyReplicas,
        availableReplicas: readyReplicas,
        conditions: [condition('Available', readyReplicas ? 'True' : 'False', 5)],
      },
    });
  const ownerReferences = [{ apiVersion: 'apps/v1', kind: 'ReplicaSet', name: 'web-5d8f' }];
  const pod = anvil({
    apiVersion: 'v1',
    kind: 'Pod',
    name: 'web-5d8f-x',
    metadata: { ownerReferences, labels: { 'pod-template-hash': '5d8f' } },
    status: { phase: 'Failed' },
  });
  const live = profiled().start(above, deployment(1));
  expect(live.verdict('parent').owned).toBeUndefined();
  const { owned } = live.see(deployment(0)).see(pod).verdict('parent');
  expect(owned.map(({ key }) => key.kind).sort()).toEqual(['Deployment', 'Pod']);
  expect(live.demands).toContainEqual(
    expect.objectContaining({ kind: 'Pod', namespace: 'smithy' }),
  );
});

test('a crash loop that a rollout repairs keeps its cause to the end', () => {
  const successor = 'forge-operator-6b7f9c5d48-x7wzt';
  const unready = (age) => ({ phase: 'Running', conditions: [condition('Ready', 'False', age)] });
  const containerStatuses = [
    { name: 'manager', restartCount: 5, state: { waiting: { reason: 'CrashLoopBackOff' } } },
  ];
  const crashing = operatorPod({ ...unready(10), containerStatuses });
  const dying = logged('fatal', 'WATCH_NAMESPACE must be set', [4], { about: {} });
  const live = new LiveEngine().start(anvilKind(true), anvil({ status: ready() }), crashing, dying);
  const titles = () => troublesIn(live).map((trouble) => titleOf(trouble, []));
  expect(titles()).toEqual([expect.stringMatching(/keeps crashing: WATCH_NAMESPACE must be set$/)]);

  live.see(operatorPod(unready(0), successor)).delete(crashing);
  expect(titles()).toEqual([
    expect.stringMatching(/crashed repeatedly.*: WATCH_NAMESPACE must be set$/),
  ]);
  expect(live.see(operatorPod({ phase: 'Running', ...ready(0) }, successor)).rules()).toEqual([]);

  live.see(operatorPod(unready(0), successor)).wait(5);
  expect(titles()).toEqual([expect.not.stringContaining('crash')]);
});
