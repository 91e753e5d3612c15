import fc from 'fast-check';
import { expect, test } from 'vitest';
import { keyOf, keyText } from '@/lib/model/kube';
import { LiveEngine } from './testing/live-engine';
import {
  anvil,
  condition,
  event,
  failed,
  GROUP,
  lease,
  logged,
  operatorPod,
  permission,
  progressing,
  ready,
  secret,
} from './testing/observations';

const NAMES = ['north', 'south', 'west'];
const STATUSES = {
  ready: ready(),
  failed: failed(600, 'secrets "bellows" not found'),
  progressing: progressing(600),
  none: undefined,
};
const SPECS = [
  {},
  { secretRef: { name: 'bellows' } },
  { hammerRef: { name: 'north' } },
  { serviceRef: { name: 'gate' } },
  { scaleTargetRef: { apiVersion: 'apps/v1', kind: 'Deployment', name: 'gate' } },
];
const name = fc.constantFrom(...NAMES);
const owner = fc.constantFrom(undefined, 'Anvil/north', 'Anvil/south', 'Hammer/north');

/** Each object has one status for good, because a change of state is history that a fresh start lacks. */
const resource = (statusOf) =>
  fc
    .record({
      kind: fc.constantFrom('Anvil', 'Hammer'),
      name,
      owner,
      spec: fc.constantFrom(...SPECS),
    })
    .map((shape) => () => anvil({ ...shape, status: STATUSES[statusOf(shape)] }));

const workload = fc
  .record({ owner, isWell: fc.boolean(), app: fc.constantFrom('gate', 'other') })
  .map(
    ({ owner, isWell, app }) =>
      () =>
        anvil({
          kind: 'Deployment',
          apiVersion: 'apps/v1',
          name: 'gate',
          owner,
          metadata: { uid: `gate-${isWell}` },
          spec: { replicas: 1, template: { metadata: { labels: { app } } } },
          status: {
            readyReplicas: Number(isWell),
            conditions: [condition('Available', isWell ? 'True' : 'False', 600)],
          },
        }),
  );

const evidence = fc.oneof(
  workload,
  fc.constantFrom(
    () => secret('bellows'),
    () => secret('tongs', { owner: 'Anvil/west' }),
    () =>
      anvil({
        kind: 'Service',
        apiVersion: 'v1',
        name: 'gate',
        spec: { selector: { app: 'gate' } },
      }),
    () =>
      anvil({
        kind: 'Namespace',
        apiVersion: 'v1',
        namespace: '',
        name: 'smithy',
        metadata: { deletionTimestamp: '2026-03-04T01:00:00Z' },
      }),
    () => event('Warning', 'SyncFailed', 'the furnace is cold', [300, -115, 40]),
    () => event('Normal', 'Synced', 'all is well', [-116, -116, 1]),
    () => lease(500),
  ),
);

const errors = name.map((about) =>
  logged('error', 'terminal error: no heat', [200], {
    about: { controllerKind: 'Anvil', namespace: 'smithy', name: about },
  }),
);

const stories = fc
  .array(fc.constantFrom(...Object.keys(STATUSES)), { minLength: 6, maxLength: 6 })
  .chain((statuses) => {
    const statusOf = ({ kind, name }) =>
      statuses[NAMES.indexOf(name) + (kind === 'Hammer' ? 3 : 0)];
    const step = fc.record({
      make: fc.oneof(resource(statusOf), evidence),
      isDeletion: fc.integer({ min: 0, max: 3 }).map((number) => number === 0),
      minutes: fc.constantFrom(0, 0, 0.1),
    });
    return fc.tuple(
      fc.array(step, { minLength: 5, maxLength: 30 }),
      fc.array(errors, { maxLength: 2 }),
    );
  });

/** All of a verdict but its times, and what only a watcher can know: an output that was there before. */
function verdictsOf(live) {
  const verdicts = live.engine.judged().map(({ key, verdict }) => {
    const { reported, findings, pending, links, owned, unchecked, isConfiguration } = verdict;
    const found = findings.map(({ rule, target, severity, causedBy }) => [
      rule,
      target,
      severity,
      causedBy,
    ]);
    return [keyText(key), { reported, found, pending, links, owned, unchecked, isConfiguration }];
  });
  return Object.fromEntries(verdicts);
}

const hasLostAnOutput = (live) =>
  live.engine.judged().some(({ id }) => live.engine.inspect(id).past.lostOutput);

test('judging each change as it comes gives the verdicts of judging everything afresh', () => {
  const hammers = {
    type: 'kind',
    kind: {
      group: GROUP,
      kind: 'Hammer',
      plural: 'hammers',
      version: 'v1',
      shortNames: [],
      namespaced: true,
    },
  };
  const operator = [
    ...permission([GROUP], ['anvils/status', 'hammers/status']),
    operatorPod(ready()),
  ];
  // This keeps Secrets and Services watched, as the test's cluster sends them whether or not they are.
  const spec = { secretRef: { name: 'anchor' }, serviceRef: { name: 'anchor' } };
  operator.push(anvil({ kind: 'Rack', name: 'anchor', spec }));
  const rulesSeen = new Set();

  const property = fc.property(stories, ([steps, logs]) => {
    const live = new LiveEngine().start(...operator).see(hammers);
    for (const { make, isDeletion, minutes } of steps) {
      const seen = make();
      const current = live.objects.get(keyText(keyOf(seen.object)));
      if (!isDeletion) live.see(seen);
      else if (current) live.delete(current);
      live.wait(minutes);
    }
    fc.pre(!hasLostAnOutput(live));
    const fresh = new LiveEngine().see(hammers);
    fresh.now = live.now;
    fresh.start(...live.objects.values());
    const [incremental, afresh] = [live, fresh].map((one) =>
      verdictsOf(
        one
          .see(...logs)
          .wait(119)
          .wait(1)
          .wait(0.5),
      ),
    );
    expect(incremental).toEqual(afresh);
    for (const { found } of Object.values(afresh)) for (const [rule] of found) rulesSeen.add(rule);
  });
  fc.assert(property, { seed: 7, numRuns: 150, endOnFailure: true });
  // The stories must be rich enough for the comparison to mean something.
  expect(rulesSeen.size).toBeGreaterThanOrEqual(8);
});
