import { expect, it } from 'vitest';
import { PermissionSurvey } from './survey';

const GOOSE = { group: 'farm.test', kind: 'Goose' };

function inventoryOf(namespaces, places = []) {
  return {
    kinds: [{ ...GOOSE, plural: 'geese', selected: true }],
    places: [
      ...Array.from({ length: namespaces }, (_, n) => ({ ...GOOSE, namespace: `n${n}` })),
      ...places,
    ],
    controllerNamespaces: ['system'],
  };
}

async function survey(inventory, allows, refused = new Set()) {
  const asked = [];
  const review = async (action) => (asked.push(action), allows(action));
  return { permissions: await new PermissionSurvey(inventory, review, refused).run(), asked };
}

it('asks twice about someone who reads everything', async () => {
  const { permissions, asked } = await survey(inventoryOf(50), () => true);
  expect([permissions, asked.length]).toEqual([[{ group: '*', kind: '*', namespace: '*' }], 2]);
});

it('asks about no namespace for a kind that is allowed cluster-wide', async () => {
  const { permissions, asked } = await survey(
    inventoryOf(3),
    ({ resource }) => resource === 'geese',
  );
  expect(permissions).toEqual([{ ...GOOSE, namespace: '*' }]);
  expect(asked.filter(({ resource }) => resource === 'geese')).toHaveLength(1);
});

it('asks about events only where a resource or a controller is seen', async () => {
  const { asked } = await survey(inventoryOf(50), ({ namespace }) => namespace === 'n7');
  const ofEvents = asked.filter(({ group, resource }) => group === '' && resource === 'events');
  expect(ofEvents.map(({ namespace }) => namespace)).toEqual(['', 'n7', 'system']);
});

it('retries a bounded number of refusals, so that a new permission shows in turn', async () => {
  const [inventory, refused] = [inventoryOf(500), new Set()];
  await survey(inventory, () => false, refused);
  const isLast = ({ resource, namespace }) => resource === 'geese' && namespace === 'n499';
  const second = await survey(inventory, isLast, refused);
  expect([second.asked.length, second.permissions]).toEqual([201, []]);
  await survey(inventory, isLast, refused);
  expect((await survey(inventory, isLast, refused)).permissions).toEqual([
    { ...GOOSE, namespace: 'n499' },
  ]);
  expect((await survey(inventory, () => false, refused)).permissions).toEqual([]);
});

it('never turns a reference to `*` into a grant', async () => {
  const inventory = inventoryOf(0, [{ group: '', kind: '*', namespace: 'mine' }]);
  expect((await survey(inventory, ({ namespace }) => namespace === 'mine')).permissions).toEqual(
    [],
  );
});
