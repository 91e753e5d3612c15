import { expect, test } from 'vitest';
import { LiveEngine } from './testing/live-engine';
import { anvil, event, logged, operatorPod, ready, secret } from './testing/observations';

const SECRET = { group: '', kind: 'Secret' };

function membersOf(value) {
  if (value instanceof Map) return [...value].flat();
  return value instanceof Set ? [...value] : Object.values(value);
}

/** Counts every field, element and entry that can be reached. */
function weigh(root) {
  const reached = new Set([root]);
  let weight = 0;
  for (const value of reached) {
    for (const member of membersOf(value)) {
      weight += 1;
      if (typeof member === 'object' && member !== null) reached.add(member);
    }
  }
  return weight;
}

function resourceInItsOwnNamespace(live, name) {
  const spec = { secretRef: { name } };
  const objects = [
    anvil({ name, namespace: name, spec, status: ready() }),
    secret(name, { namespace: name }),
  ];
  live.see(...objects);
  for (const object of objects.toReversed()) live.delete(object);
}

function resourceThatWaitsForAGet(live, name) {
  const resource = anvil({ name, spec: { secretRef: { name } }, status: ready() });
  // Flushed by hand, so that nothing is answered before it goes.
  live.engine.observe([resource]);
  live.engine.flush();
  live.delete(resource);
}

function eventAboutWhatIsGone(live, name) {
  const warning = event('Warning', name, 'no heat', [1, 0, 1]);
  warning.object.involvedObject.name = name;
  const resource = anvil({ name, status: ready() });
  live.see(resource, warning).delete(resource).delete(warning);
}

function resourceWithItsOwnPod(live, name) {
  const resource = anvil({ name, status: ready() });
  const pod = anvil({
    kind: 'Pod',
    apiVersion: 'v1',
    name: `${name}-0`,
    owner: `Anvil/${name}`,
    spec: { containers: [{ name: 'manager' }] },
    status: ready(),
  });
  live.see(resource, pod).see(logged('error', 'no heat', [0], { pod: `${name}-0` }));
  live.delete(pod).delete(resource);
}

function rolledController(live, name) {
  const podName = `forge-operator-${name}7d9c8-k2vqp`;
  const pod = operatorPod(ready(), podName);
  live.see(pod).delete(pod);
}

test.each([
  ['resources, their Secrets and their namespaces', resourceInItsOwnNamespace],
  ['resources that went before they were judged', resourceThatWaitsForAGet],
  ['Events', eventAboutWhatIsGone],
  ["resources' own pods and their logs", resourceWithItsOwnPod],
  ["a controller's earlier pods", rolledController],
])('keeps nothing of deleted %s', (_, comeAndGo) => {
  const live = new LiveEngine().start(anvil({ status: ready() }), operatorPod(ready()));
  live.see(live.coverage(SECRET, 'listed'));
  const weightAfter = (prefix) => {
    for (let index = 10; index < 30; index++) comeAndGo(live, `${prefix}${index}`);
    return weigh(live.wait(24 * 60).engine);
  };
  const settled = weightAfter('a');
  expect(weightAfter('b')).toBeLessThanOrEqual(settled);
});
