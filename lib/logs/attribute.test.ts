import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { attribute } from './attribute';
import { LogReader } from './log-reader';

const RESOURCES = [
  'Widget shop/cart',
  'Widget staging/cart',
  'WidgetBackup shop/cart',
  'Widget shop/gift-cards',
  'Widget shop/default',
  'SearchEngine shop/products',
  'IngressController edge/public',
  'SandboxPool small',
  'WidgetStorageLocation shop/attic',
  'Namespace sandbox-k3x9',
  'Node storage/node1',
];
const KINDS = ['widget', 'widgetbackup', 'searchengine', 'sandboxpool', 'gadget'];

const subjects = RESOURCES.map((id) => {
  const [kind, path] = id.split(' ');
  const [name, namespace = ''] = path.split('/').reverse();
  return { id, key: { group: kind === 'Namespace' ? '' : 'example.com', kind, namespace, name } };
});
const directory = {
  named: (name) => subjects.filter(({ key }) => key.name === name),
  withUid: (uid) => (uid === 'u-1' ? subjects[0] : undefined),
  isKind: (kind) => KINDS.includes(kind.toLowerCase()),
};

function about(line) {
  const reader = new LogReader(() => 0);
  reader.push({
    text: typeof line === 'string' ? line : JSON.stringify({ msg: 'at work', ...line }),
  });
  return attribute(reader.flush(), directory).map(({ subject, basis }) => `${subject.id} ${basis}`);
}

const cart = { namespace: 'shop', name: 'cart' };

describe('attribute', () => {
  it.each([
    [{ controllerKind: 'Widget', Widget: cart, name: 'cart-svc' }, 'Widget shop/cart'],
    [{ 'reconciler kind': 'WidgetBackup', ...cart }, 'WidgetBackup shop/cart'],
    [{ controller: 'widget-controller', request: 'shop/cart' }, 'Widget shop/cart'],
    [{ logger: 'controllers.WidgetBackup', ...cart }, 'WidgetBackup shop/cart'],
    [{ widgetLocation: 'attic' }, 'WidgetStorageLocation shop/attic'],
    [{ controller: 'storage-node', node: 'node1' }, 'Node storage/node1'],
    [{ 'widget.Namespace': 'shop', 'widget.Name': 'cart', name: 'products' }, 'Widget shop/cart'],
    [
      'Event(v1.ObjectReference{Kind:"Widget", Namespace:"shop", Name:"cart", UID:""}): gift-cards',
      'Widget shop/cart',
    ],
    [{ kind: 'widget', name: 'staging/cart' }, 'Widget staging/cart'],
    [{ gvk: 'example.com/v1, Kind=Widget', ...cart }, 'Widget shop/cart'],
    [{ 'Request.Namespace': 'shop', 'Request.Name': 'products' }, 'SearchEngine shop/products'],
    [{ 'widget.Namespace': 'staging', 'widget.Name': 'cart' }, 'Widget staging/cart'],
    [{ backup: 'shop/cart' }, 'WidgetBackup shop/cart'],
    [{ wb: 'cart', namespace: 'shop' }, 'WidgetBackup shop/cart'],
    [{ app: 'shop/products' }, 'SearchEngine shop/products'],
    [
      { logger: 'searchengine-controller', namespace: 'shop', idx_name: 'products' },
      'SearchEngine shop/products',
    ],
    [{ controller: 'ingress_controller', request: 'edge/public' }, 'IngressController edge/public'],
    [{ request: 'shop/products', kind: 'Service', name: 'web' }, 'SearchEngine shop/products'],
    [{ key: 'shop/products/shard-4' }, 'SearchEngine shop/products'],
    [{ uid: 'u-1' }, 'Widget shop/cart'],
    [{ widget: 'cart.staging' }, 'Widget staging/cart'],
    [{ host: 'cart.staging', widget: 'shop/cart' }, 'Widget shop/cart'],
    [{ request: '/small' }, 'SandboxPool small'],
    [{ name: 'small', namespace: 'sandbox-k3x9' }, 'SandboxPool small'],
    [{ namespace: 'sandbox-k3x9' }, 'Namespace sandbox-k3x9'],
    [{ msg: 'copying Widget shop/gift-cards', widget: 'shop/cart' }, 'Widget shop/cart'],
    ['INFO W:1 - Reconciliation #7(timer) Widget(shop/cart): begun', 'Widget shop/cart'],
    ['INFO pass{object.ref=Widget.v1.example.com/cart.shop}: op: begun', 'Widget shop/cart'],
    ['op [INFO ] [shop/products] begun', 'SearchEngine shop/products'],
  ])('finds the keys in %j', (line, id) => expect(about(line)).toEqual([`${id} declared`]));

  it.each([
    ['cannot sync widget "staging/cart"', 'Widget staging/cart'],
    ['cannot sync widget backup "cart" in namespace "shop"', 'WidgetBackup shop/cart'],
    ['applied Widget/shop/cart.', 'Widget shop/cart'],
    ['reconciler for Widget.v1.example.com/cart.staging failed', 'Widget staging/cart'],
    ["error syncing 'shop/products': shut", 'SearchEngine shop/products'],
    ['cannot fill SandboxPool "small"', 'SandboxPool small'],
  ])('finds the whole key in %j', (line, id) => expect(about(line)).toEqual([`${id} declared`]));

  it.each([
    [{ msg: 'sync widget backup', key: 'shop/cart' }, 'WidgetBackup shop/cart'],
    [{ name: 'products' }, 'SearchEngine shop/products'],
    ['cannot copy from widget staging/cart', 'Widget staging/cart'],
    ['created sandbox-k3x9 in [small] pool', 'Namespace sandbox-k3x9'],
    ["cannot handle ResourceID{name='cart', namespace='staging'}", 'Widget staging/cart'],
    ['gift-cards: scaling up', 'Widget shop/gift-cards'],
    ['Reconciling engine products', 'SearchEngine shop/products'],
    ['cannot update widgets.example.com "default"', 'Widget shop/default'],
    ['[small] pool is full', 'SandboxPool small'],
  ])('guesses the subject of %j', (line, id) => expect(about(line)).toEqual([`${id} guessed`]));

  it.each([
    [cart],
    [{ node: 'node1' }],
    [{ logger: 'op.secret', request: { Namespace: 'shop', Name: 'products' } }],
    [{ controller: 'storage-pod', node: 'node1' }],
    [{ controller: 'storage-gadget', namespace: 'shop', name: 'products' }],
    ['error retrieving resource lock shop/products: shut'],
    [
      'Event(v1.ObjectReference{Kind:"Deployment", Namespace:"shop", Name:"products", UID:""}): scaled',
    ],
    ['saved &v1.Service{Owner: Widget "shop/cart"}'],
    [{ controllerKind: 'Gadget', namespace: 'shop', name: 'products' }],
    [{ controllerKind: 'Widget', controllerGroup: 'other.io', ...cart }],
    [{ controller: 'gadget', namespace: 'shop', name: 'products' }],
    [{ component: 'gadgetoperator', key: 'shop/products' }],
    [{ kind: 'Secret', namespace: 'shop', name: 'products' }],
    [{ secret: 'shop/products' }],
    [{ key: 'staging/products' }],
    [{ msg: 'copying Widget shop/gift-cards', key: 'shop/unknown' }],
    ['cannot sync widget "cart"'],
    ['cannot read Secret "gift-cards"'],
    ['cannot read the gift-cards secret'],
    ['cannot sync widget gift-cards in namespace staging'],
    ['cannot sync staging/gift-cards'],
    ['Widget "gift-cards" not found'],
    ['GET https://example.com/gift-cards'],
    ['using the widget default of 3'],
    ['indexed 40 products'],
  ])('gives %j to none', (line) => expect(about(line)).toEqual([]));

  it('leaves out what this log may not speak of', () => {
    const accepts = ({ key }) => key.kind !== 'Widget';
    const of = (fields) =>
      attribute({ message: '', fields }, { ...directory, accepts }).map(
        ({ subject }) => subject.id,
      );
    expect(of(cart)).toEqual(['WidgetBackup shop/cart']);
    expect(of({ uid: 'u-1' })).toEqual([]);
  });

  it.each([
    ['', { controllerKind: 'Widget', namespace: 'n7', name: 'cart' }, 1],
    ['', { widget: 'n7/cart' }, 1],
    ['cannot sync widget n7/cart', {}, 1],
    ['cannot sync widget "cart" in namespace n7', {}, 1],
    ['cannot sync widget "cart"', { name: 'cart' }, 0],
  ])('looks at no namesake in another namespace for %j %j', (message, fields, found) => {
    const looked = new Set();
    const all = Array.from({ length: 3000 }, (_, index) => ({
      get key() {
        looked.add(index);
        return { group: 'example.com', kind: 'Widget', namespace: `n${index}`, name: 'cart' };
      },
    }));
    const named = (name, namespace) => {
      if (name !== 'cart' || namespace === '') return [];
      return namespace ? [all[namespace.slice(1)]] : all;
    };
    expect(attribute({ message, fields }, { ...directory, named })).toHaveLength(found);
    expect(looked.size).toBe(found);
  });

  it('finds a cluster-scoped resource among any number of namesakes', () => {
    const named = (name, namespace) =>
      namespace === '' ? directory.named(name) : Array(3000).fill(subjects[0]);
    const record = { message: '', fields: { controllerKind: 'SandboxPool', name: 'small' } };
    expect(attribute(record, { ...directory, named })).toMatchObject([
      { subject: { id: 'SandboxPool small' } },
    ]);
  });

  it('never goes against the kind or namespace in the keys', () => {
    const one = (field) =>
      fc.constantFrom(...subjects.map(({ key }) => key[field]).filter(Boolean));
    const line = fc.record({
      controllerKind: one('kind'),
      namespace: one('namespace'),
      name: one('name'),
      msg: fc.constantFrom(...RESOURCES),
    });
    const property = fc.property(line, (fields) => {
      const { controllerKind: kind, namespace, name } = fields;
      const right = RESOURCES.filter((id) =>
        [`${kind} ${namespace}/${name}`, `${kind} ${name}`].includes(id),
      );
      expect(about(fields)).toEqual(right.map((id) => `${id} declared`));
    });
    fc.assert(property, { seed: 1, numRuns: 500 });
  });
});
