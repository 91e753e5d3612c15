import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { crc32, deflateRawSync, gzipSync } from 'node:zlib';
import { dump } from 'js-yaml';
import { pack } from 'tar-stream';
import { afterAll, describe, expect, it } from 'vitest';
import { MIB } from '@/lib/capture/limits';
import { openCapture } from './open-capture';

const scratch = fs.mkdtempSync(path.join(os.tmpdir(), 'crosscheck-capture-'));
afterAll(() => fs.rmSync(scratch, { recursive: true }));

function folderOf(files) {
  const folder = path.join(fs.mkdtempSync(`${scratch}/`), 'dump');
  for (const [name, content] of Object.entries(files)) {
    fs.mkdirSync(path.dirname(path.join(folder, name)), { recursive: true });
    fs.writeFileSync(path.join(folder, name), content);
  }
  return folder;
}

function tarOf(files) {
  const archive = pack();
  archive.entry({ name: 'link.yaml', type: 'symlink', linkname: '../outside.yaml' });
  for (const [name, content] of Object.entries(files))
    archive.entry({ name: `./${name}` }, content);
  archive.finalize();
  return buffer(archive);
}

function zipOf(files) {
  const fields = (...sized) =>
    Buffer.concat(
      sized.map(([size, value]) => {
        const bytes = Buffer.alloc(size);
        bytes.writeUIntLE(value, 0, size);
        return bytes;
      }),
    );
  let [body, directory] = [Buffer.alloc(0), Buffer.alloc(0)];
  for (const [text, content] of Object.entries(files)) {
    const [name, data] = [Buffer.from(text), deflateRawSync(content)];
    const shared = fields(
      [2, 20],
      [2, 0],
      [2, 8],
      [4, 0],
      [4, crc32(content)],
      [4, data.length],
      [4, Buffer.byteLength(content)],
      [2, name.length],
      [2, 0],
    );
    directory = Buffer.concat([
      directory,
      fields([4, 0x02014b50], [2, 20]),
      shared,
      fields([6, 0], [4, 0], [4, body.length]),
      name,
    ]);
    body = Buffer.concat([body, fields([4, 0x04034b50]), shared, name, data]);
  }
  const count = Object.keys(files).length;
  return Buffer.concat([
    body,
    directory,
    fields(
      [4, 0x06054b50],
      [4, 0],
      [2, count],
      [2, count],
      [4, directory.length],
      [4, body.length],
      [2, 0],
    ),
  ]);
}

async function read(input, options = {}) {
  const capture = await openCapture([input], options);
  const logs = [];
  await capture.readLogs((cluster) => ({
    lines: ({ id, ...origin }, lines) =>
      logs.push(...lines.map((line) => ({ cluster, ...origin, ...line }))),
    ended() {},
  }));
  const clusters = [...capture.clusters.values()];
  const sent = clusters
    .flatMap((cluster) => [...cluster.objects(() => 0)])
    .filter(({ type }) => type !== 'kind');
  const names = sent.flatMap(({ object }) => object?.metadata.name ?? []);
  const coverage = clusters.flatMap((cluster) => cluster.coverage(0));
  return { capture, sent, names, coverage, logs, warnings: [...capture.warnings] };
}

const json = (value) => `${JSON.stringify(value, null, 2)}\n`;
const widget = (name, metadata = {}) => ({
  apiVersion: 'example.com/v1',
  kind: 'Widget',
  metadata: { name, namespace: 'shop', ...metadata },
});

const BUNDLE = {
  'namespaces/ops/pods/op-1/manager/manager/logs/current.log':
    '2025-03-04T10:00:00.000000000Z one\n',
  'namespaces/shop/example.com/widgets.yaml': json(widget('a')),
  'notes/README': 'Nothing to see here.\n'.repeat(10_000),
  'operator.out': 'I0304 10:00:00.000000 1 main.go:1] two\n',
  timestamp: '2025-03-04 11:00:00.5 +0100 CET m=+0.1\n2025-03-04 11:02:00.5 +0100 CET m=+120.1\n',
};

describe('however it is packed', () => {
  const onDisk = (name, bytes) => ({ path: path.join(folderOf({ [name]: bytes }), name) });
  const INPUTS = {
    'a folder': () => ({ path: folderOf(BUNDLE) }),
    'a tar': async () => onDisk('dump.tar', await tarOf(BUNDLE)),
    'a tar.gz with no extension': async () => onDisk('dump', gzipSync(await tarOf(BUNDLE))),
    'a zip': () => onDisk('dump.zip', zipOf(BUNDLE)),
    'a zip in memory': () => ({ name: 'dump.zip', bytes: zipOf(BUNDLE) }),
    'a tar.gz in a zip': async () =>
      onDisk('dump.zip', zipOf({ 'in.tgz': gzipSync(await tarOf(BUNDLE)) })),
    'a stream of single bytes': async () => {
      const bytes = [...gzipSync(await tarOf(BUNDLE))].map((byte) => Buffer.of(byte));
      return { name: 'dump.tar.gz', stream: Readable.from(bytes) };
    },
    'a folder of gzipped files': () => ({
      path: folderOf(
        Object.fromEntries(
          Object.entries(BUNDLE).map(([name, text]) => [`${name}.gz`, gzipSync(text)]),
        ),
      ),
    }),
  };

  it.each(Object.keys(INPUTS))('%s gives the same objects, logs and time', async (form) => {
    const { capture, names, logs, warnings } = await read(await INPUTS[form]());
    expect({ names, warnings }).toEqual({ names: ['a'], warnings: [] });
    expect(logs).toEqual([
      {
        cluster: 'dump',
        namespace: 'ops',
        pod: 'op-1',
        container: 'manager',
        at: Date.UTC(2025, 2, 4, 10),
        text: 'one',
      },
      { cluster: 'dump', pod: 'operator', text: 'I0304 10:00:00.000000 1 main.go:1] two' },
    ]);
    expect(capture.statedTime).toBe(Date.UTC(2025, 2, 4, 10, 2));
  });
});

describe('bad input', () => {
  it('is a warning with its file and line, and the rest is read', async () => {
    const files = {
      'a.json': json(widget('a')),
      'b.yaml': 'kind: Widget\nmetadata:\n  name: b: c\n',
      'c.yaml': '<html>',
      'd.tar.xz': Buffer.from('fd377a585a00', 'hex'),
    };
    const { names, warnings } = await read({ path: folderOf(files) });
    expect(names).toEqual(['a']);
    expect(warnings).toEqual([
      'dump/d.tar.xz: xz archives are not read; unpack it first',
      expect.stringMatching(/^dump\/b.yaml:3: invalid YAML/),
      expect.stringMatching(/^dump\/c.yaml:1: not Kubernetes objects/),
    ]);
  });

  it.each([(tar) => tar, gzipSync])(
    'keeps what came before the cut in an archive',
    async (compress) => {
      const filler = Array.from({ length: 50_000 }, (_, index) => index).join('\n');
      const whole = compress(await tarOf({ 'a.json': json(widget('a')), filler }));
      const { names, sent, warnings } = await read({
        name: 'cut',
        bytes: whole.subarray(0, whole.length * 0.8),
      });
      expect(names).toEqual(['a']);
      expect(sent).toMatchObject([
        { savedSingly: true, unchecked: [{ what: 'the rest of the capture' }] },
      ]);
      expect(warnings.at(-1)).toMatch(/^cut.*: cannot be read to its end: unexpected end/i);
    },
  );

  it.each([
    ['', /x: is empty/],
    ['\0\x01\x02\x03', /x: is not text/],
    ['Dear team,', /x:1: not Kubernetes objects/],
    ['PK\x03\x04 and no more', /x: cannot be read/],
    ['level=info msg=hello', /logs and events need/],
  ])('names the cause where nothing is readable: %j', async (text, cause) => {
    await expect(read({ name: 'x', bytes: Buffer.from(text) })).rejects.toThrow(cause);
  });

  it('gives an event to neither of two namesakes, and says why', async () => {
    const table = 'LAST SEEN  TYPE  REASON  OBJECT  MESSAGE\n5s  Warning  Failed  widget/a  no';
    const bytes = Buffer.from(json([widget('a'), widget('a', { namespace: 'lab' })]) + table);
    const { capture, warnings } = await read({ name: 'x', bytes });
    expect(capture.clusters.get('x').agedEvents).toEqual([]);
    expect(warnings).toEqual([expect.stringContaining('widget/a, which is in several namespaces')]);
  });

  it("is no warning in a file of a tool's bundle that was never meant for objects", async () => {
    const files = {
      'namespaces/shop/example.com/widgets/a.yaml': json(widget('a')),
      'namespaces/shop/example.com/widgets/b.yaml': '<html>',
      'namespaces/ops/pods/op-1/manager/manager/metrics.json': '# HELP up\nup 1\n',
      'etcd_info/member_list.json': '{"members": [',
      'monitoring/status.json': json({ status: { phase: 'Failed' } }),
    };
    const { names, warnings } = await read({ path: folderOf(files) });
    expect(names).toEqual(['a']);
    expect(warnings).toEqual([expect.stringContaining('widgets/b.yaml:1: not Kubernetes objects')]);
  });

  it('does not follow links', async () => {
    const folder = folderOf({ 'a.json': json(widget('a')) });
    fs.symlinkSync(folderOf({ 'b.json': json(widget('b')) }), path.join(folder, 'elsewhere'));
    expect((await read({ path: folder })).names).toEqual(['a']);
  });

  it('refuses an archive that unpacks without bound', async () => {
    const bytes = gzipSync(Buffer.concat(Array(600).fill(gzipSync(Buffer.alloc(MIB, 'x')))));
    await expect(read({ name: 'bomb', bytes })).rejects.toThrow(
      /bomb unpacks to more than the limit/,
    );
  });

  it('stops at archives nested past the limit', async () => {
    const bytes = Array.from({ length: 7 }).reduce((inner) => gzipSync(inner), json(widget('a')));
    await expect(read({ name: 'deep', bytes })).rejects.toThrow(/archives nest past the limit/);
  });
});

describe('what is sent to the engine', () => {
  const secrets = (items, metadata) =>
    json({ apiVersion: 'v1', kind: 'SecretList', metadata, items });
  const secret = { metadata: { name: 's', namespace: 'shop' } };

  it.each([
    [
      'an empty list in a known place',
      { 'namespaces/shop/core/secrets.yaml': secrets([]) },
      [['shop', 'listed']],
    ],
    ['an empty list from who knows where', { 'secrets.json': secrets([]) }, []],
    ['a list with items', { 'secrets.json': secrets([secret]) }, [['shop', 'listed']]],
    [
      'one page of a list',
      { 'secrets.json': secrets([secret], { continue: 'x' }) },
      [['shop', 'failing']],
    ],
    [
      'a refusal',
      {
        'secrets-errors.json': json([
          'cannot list resource "secrets" in API group "" in the namespace "shop"',
        ]),
      },
      [['shop', 'forbidden']],
    ],
  ])('has the coverage of %s', async (_, files, expected) => {
    const { coverage } = await read({ path: folderOf({ ...files, 'a.json': json(widget('a')) }) });
    expect(coverage.map(({ namespace, state }) => [namespace, state])).toEqual(expected);
  });

  const of = (apiVersion, kind, more) => ({ apiVersion, kind, metadata: { name: kind }, ...more });
  const apiService = (group, service) =>
    of('apiregistration.k8s.io/v1', 'APIService', { spec: { group, service } });
  const route = of('route.openshift.io/v1', 'Route');

  it.each([
    ['an autoscaler', of('autoscaling/v2', 'HorizontalPodAutoscaler'), [], true],
    ['a discovery document', of('apidiscovery.k8s.io/v2', 'APIGroupDiscovery'), [], true],
    ['a well-known aggregated kind', route, [], true],
    ['an aggregated kind', widget('a'), [apiService('example.com', { name: 'api' })], true],
    ['a kind whose APIService is local', route, [apiService('route.openshift.io')], false],
    [
      'a kind with a CRD',
      route,
      [
        of('apiextensions.k8s.io/v1', 'CustomResourceDefinition', {
          spec: { group: 'route.openshift.io', names: { kind: 'Route' } },
        }),
      ],
      false,
    ],
  ])('tells whether %s is only evidence', async (_, object, others, supporting) => {
    const { sent } = await read({ name: 'x', bytes: Buffer.from(json([object, ...others])) });
    expect(sent.find((item) => item.object.kind === object.kind)).toMatchObject({ supporting });
  });

  const single = json({ ...secret, kind: 'Secret' });
  it.each([
    ['namespaces/shop/core/secrets/s.yaml', single, true],
    ['namespaces/shop/core/secrets.yaml', secrets([secret]), false],
    ['namespaces/shop/v1/secret/s.yaml', single, false],
    ['page.json', secrets([secret], { continue: 'x' }), true],
    ['by-name.txt', `$ kubectl get secret s -o json\n${single}`, true],
    ['by-label.txt', `$ kubectl get secrets -l a=b -o json\n${single}`, true],
    ['all.txt', `$ kubectl get secrets -o json\n${single}`, false],
  ])('tells whether the Secret in %s was picked out', async (name, text, savedSingly) => {
    const { sent } = await read({ path: folderOf({ [name]: text }) });
    expect(sent).toMatchObject([{ savedSingly }]);
  });

  it.each([
    ['kubectl get secret a -n lab', 'secrets "a"', ['lab']],
    ['kubectl get secret s -n lab', 'secrets "s"', ['lab']],
    ['kubectl get secret s -n shop', 'secrets "s"', []],
    ['kubectl get secret a', 'secrets "a"', []],
    ['kubectl get storageclass a', 'storageclasses.storage.k8s.io "a"', ['']],
  ])(
    'takes the NotFound of %s for an absence only where it is one',
    async (command, what, gone) => {
      const paste = `${single}$ ${command}\nError from server (NotFound): ${what} not found\n`;
      const { coverage } = await read({ name: 'x', bytes: Buffer.from(paste) });
      expect(coverage.map(({ key }) => key.namespace)).toEqual(gone);
    },
  );

  it('reads "null" in a Harvester bundle as empty', async () => {
    const items = [{ ...widget('a'), spec: { secretName: 'null' } }];
    const list = json({ kind: 'List', metadata: { continue: 'null' }, items });
    const { sent } = await read({ path: folderOf({ 'yamls/namespaced/shop/widgets.yaml': list }) });
    expect(sent).toMatchObject([{ object: { spec: { secretName: '' } }, savedSingly: false }]);
  });

  it('has the kind of a long typed list, which YAML gives only after the items', async () => {
    const items = Array.from({ length: 50 }, (_, index) => ({
      metadata: { name: `s${index}`, namespace: 'shop' },
      data: { text: 'x'.repeat(20_000) },
    }));
    const bytes = Buffer.from(dump({ apiVersion: 'v1', items, kind: 'SecretList' }));
    const { sent, coverage } = await read({ name: 'x', bytes });
    expect(
      sent.filter(({ object, savedSingly }) => object.kind === 'Secret' && !savedSingly),
    ).toHaveLength(50);
    expect(coverage).toMatchObject([{ kind: 'Secret', namespace: 'shop', state: 'listed' }]);
  });

  it('has a history oldest first, and then the deletion', async () => {
    const event = (type, resourceVersion) =>
      JSON.stringify({ type, object: widget('a', { uid: 'u', resourceVersion }) });
    const { sent } = await read({
      path: folderOf({ a: event('DELETED', '10'), b: event('ADDED', '9'), c: event('ADDED', '9') }),
    });
    expect(sent.map(({ type, object }) => object?.metadata.resourceVersion ?? type)).toEqual([
      '9',
      '10',
      'gone',
    ]);
  });

  it.each([
    [{}, ['a', 'b', 'c']],
    [{ namespaces: ['shop'] }, ['a', 'c']],
    [{ selector: 'team=sales' }, ['c']],
    [{ selection: { select: ['secrets'], exclude: [] } }, ['s']],
    [{ selection: { select: [], exclude: ['*.com'] } }, []],
  ])('keeps what %j leaves out as evidence', async (cluster, expected) => {
    const objects = [
      widget('a'),
      widget('b', { namespace: 'lab' }),
      widget('c', { labels: { team: 'sales' } }),
      { ...secret, kind: 'Secret' },
    ];
    const { sent } = await read({ name: 'x', bytes: Buffer.from(json(objects)) }, { cluster });
    expect(sent).toHaveLength(4);
    expect(
      sent.filter(({ supporting }) => !supporting).map(({ object }) => object.metadata.name),
    ).toEqual(expected);
  });

  it.each([
    ['team=sales', false],
    ['team!=sales', true],
    ['team=nobody', true],
  ])(
    'leaves out a built-in object along with its owner, under %s',
    async (selector, unselected) => {
      const owned = {
        kind: 'Namespace',
        metadata: { name: 'n', ownerReferences: [{ kind: 'Widget', name: 'a' }] },
      };
      const objects = [owned, widget('a', { labels: { team: 'sales' } }), widget('b')];
      const { sent } = await read(
        { name: 'x', bytes: Buffer.from(json(objects)) },
        { cluster: { selector } },
      );
      expect(sent[0]).toMatchObject({ object: { kind: 'Namespace' }, unselected });
    },
  );

  it('does not take an owner for its namesake in a namespace that is left out', async () => {
    const owned = {
      kind: 'Namespace',
      metadata: { name: 'n', ownerReferences: [{ kind: 'Widget', name: 'a', uid: 'kept' }] },
    };
    const owners = [widget('a', { uid: 'kept' }), widget('a', { namespace: 'lab', uid: 'other' })];
    const { sent } = await read(
      { name: 'x', bytes: Buffer.from(json([owned, ...owners])) },
      { cluster: { namespaces: ['shop'] } },
    );
    expect(sent[0]).toMatchObject({ object: { kind: 'Namespace' }, unselected: false });
  });

  it('has the kinds that a Go client left out', async () => {
    const crd = {
      metadata: { name: 'widgets.example.com' },
      spec: { group: 'example.com', names: { kind: 'Widget' } },
    };
    const bare = (name, plural) => ({
      metadata: { name, selfLink: `/apis/example.com/v2/${plural}/${name}` },
    });
    const { sent, warnings } = await read({
      name: 'x',
      bytes: Buffer.from(json({ items: [bare('a', 'widgets'), crd, bare('b', 'gadgets')] })),
    });
    expect(sent.map(({ object }) => `${object.apiVersion} ${object.kind}`)).toEqual([
      'apiextensions.k8s.io/v1 CustomResourceDefinition',
      'example.com/v2 Widget',
    ]);
    expect(warnings).toEqual(['objects with no kind were left out of 1 file: x']);
  });
});
