import fc from 'fast-check';
import { dump } from 'js-yaml';
import { describe, expect, it } from 'vitest';
import { splitMarkdown } from './markdown';
import { TextSplitter } from './text-splitter';

function read(text, isMarkdown = false) {
  const [pieces, logs] = [[], []];
  const splitter = new TextSplitter({
    section: (parse) => pieces.push(...parse()),
    log: (line, source) => line && logs.push({ line, ...source }),
  });
  if (isMarkdown) splitMarkdown(text.split('\n'), splitter);
  else text.split('\n').forEach((line) => splitter.push(line));
  splitter.end();
  const ofType = (type) => pieces.filter((piece) => piece.type === type);
  const objects = ofType('object').map(({ object }) => object);
  const names = objects.map(({ metadata }) => metadata.name);
  return { ofType, objects, names, logs, problems: ofType('problem') };
}

const widget = (name, fields = {}) => ({
  apiVersion: 'example.com/v1',
  kind: 'Widget',
  metadata: { name, namespace: 'shop', uid: `uid-${name}` },
  ...fields,
});
const listOf = (items) => ({ apiVersion: 'v1', items, kind: 'List', metadata: {} });
const pretty = (value) => `${JSON.stringify(value, null, 4)}\n`;
const yaml = (value) => dump(value, { seqNoIndent: true, noRefs: true });
const fenced = (text) => `Here is what I get:\n\n\`\`\`yaml\n${text}\`\`\`\n\nAny ideas?\n`;
const indented = (text) => text.replace(/^(?=.)/gm, '    ');

const FORMS = {
  'YAML documents': (all) => all.map(yaml).join('---\n'),
  'YAML appended with no separator': (all) => all.map(yaml).join(''),
  'a YAML List': (all) => yaml(listOf(all)),
  'YAML Lists appended': (all) => all.map((one) => yaml(listOf([one]))).join(''),
  'a bare YAML array': yaml,
  'a JSON List': (all) => pretty(listOf(all)),
  'a JSON List on one line': (all) => JSON.stringify(listOf(all)),
  'a JSON List with an item on each line': (all) =>
    `{"kind":"List","items":[\n${all.map((one) => JSON.stringify(one)).join(',\n')}\n]}`,
  'JSON with no indentation': (all) => pretty(listOf(all)).replace(/^ +/gm, ''),
  'a bare JSON array': pretty,
  'JSON appended': (all) => all.map(pretty).join(''),
  'JSON lines': (all) => all.map((one) => JSON.stringify(one)).join('\n'),
  'JSON with no line breaks': (all) => all.map((one) => JSON.stringify(one)).join(''),
  'JSON and YAML by turns': (all) => all.map((one, i) => (i % 2 ? yaml : pretty)(one)).join(''),
  'watch events': (all) => all.map((object) => yaml({ object, type: 'ADDED' })).join('---\n'),
  'a typed list with bare items': (all) =>
    pretty({
      kind: 'WidgetList',
      apiVersion: 'example.com/v1',
      items: all.map(({ apiVersion, kind, ...rest }) => rest),
    }),
  'a terminal paste': (all) =>
    all.map((one) => `me@box:~$ kubectl get widget -o yaml\n${yaml(one)}`).join(''),
  'Markdown fences': (all) => all.map((one) => fenced(yaml(one))).join(''),
  'an indented Markdown block': (all) =>
    all.map((one) => `See:\n\n${indented(yaml(one))}\n`).join(''),
  'a quoted fence': (all) => all.map((one) => fenced(yaml(one)).replace(/^/gm, '> ')).join('\n'),
  'a fence in a list item': (all) =>
    all.map((one) => `1. Run it\n${indented(fenced(yaml(one)))}`).join(''),
};

describe('objects', () => {
  const awkward = fc.constantFrom(
    '```',
    '---',
    'a\n```\n$ kubectl get pods\n',
    '}',
    '"\\',
    'Name:  x',
    '2024-01-01T00:00:00Z',
  );
  const text = fc.oneof(fc.string(), awkward);
  const value = fc.oneof(text, fc.integer(), fc.boolean(), fc.array(text));
  const specs = fc.array(fc.dictionary(fc.stringMatching(/^x[a-z]{0,6}$/), value), {
    minLength: 1,
    maxLength: 4,
  });

  it.each(Object.keys(FORMS))('come back as they were from %s', (form) => {
    const property = fc.property(specs, (all) => {
      const objects = all.map((spec, index) => widget(`w${index}`, { spec }));
      expect(read(FORMS[form](objects), /Markdown|fence/.test(form))).toMatchObject({
        objects,
        problems: [],
        logs: [],
      });
    });
    fc.assert(property, { seed: 1, numRuns: 40 });
  });

  it('keep a condition status that lost its quotes as text, and other booleans as they are', () => {
    const text = `${yaml(widget('a'))}spec:\n  suspend: True\nstatus:\n  conditions:\n  - type: Ready\n    status: True\n`;
    expect(read(text).objects).toMatchObject([
      { spec: { suspend: true }, status: { conditions: [{ status: 'True' }] } },
    ]);
  });

  it('survive masks that are not quoted, even where two keys become one', () => {
    const spec =
      'spec:\n  ip: ***HIDDEN***\n  peers:\n  - ***HIDDEN***:80\n  ***HIDDEN***: 1\n  ***HIDDEN***: 2\n';
    expect(read(yaml(widget('a')) + spec).objects[0].spec).toEqual({
      ip: '***HIDDEN***',
      peers: ['***HIDDEN***:80'],
      '***HIDDEN***': 2,
    });
  });

  it.each([
    'spec:\n  args: [\n  "a",\n  "b"\n  ]\n',
    'spec:\n  args: [\n"a",\n"b"\n]\n',
    'spec:\n  args: [a,\n b]\n',
  ])('may indent a flow sequence as little as kubectl allows: %j', (spec) => {
    expect(read(`${yaml(widget('a'))}${spec}status: {}`).objects).toEqual([
      widget('a', { spec: { args: ['a', 'b'] }, status: {} }),
    ]);
  });

  it('survive the dots that stand for what was left out', () => {
    const text = `${yaml(widget('a'))}  ...\n...\nstatus:\n  phase: Ready\n`;
    expect(read(text).objects).toEqual([widget('a', { status: { phase: 'Ready' } })]);
  });

  it('are not cut in two by a comment that quotes a command', () => {
    const text = `${yaml(widget('a'))}# kubectl get widgets\nstatus: {}\n`;
    expect(read(text).objects).toEqual([widget('a', { status: {} })]);
  });

  it('are marked as deleted by a DELETED watch event', () => {
    const { ofType } = read(JSON.stringify({ type: 'DELETED', object: widget('a') }));
    expect(ofType('object')).toMatchObject([{ deletion: {} }]);
  });

  it.each([yaml, pretty])('are passed on from a long list before it ends', (write) => {
    const spec = { text: 'x'.repeat(20_000) };
    const items = Array.from({ length: 50 }, (_, index) => widget(`w${index}`, { spec }));
    const text = write(listOf(items));
    expect(read(text).objects).toEqual(items);
    expect(read(text).ofType('list')).toMatchObject([{ whole: true }]);

    const early = [];
    const splitter = new TextSplitter({ section: (parse) => early.push(...parse()) });
    text
      .split('\n')
      .slice(0, -20)
      .forEach((line) => splitter.push(line));
    expect(early.length).toBeGreaterThan(25);

    const broken = text.replace(/uid-w30"?/, '$&: oops: 1');
    const line = broken.split('\n').findIndex((each) => each.includes('oops')) + 1;
    expect(read(broken).problems).toMatchObject([{ line }]);
    expect(read(broken).objects).toHaveLength(49);
    expect(read(broken).ofType('list')).toMatchObject([{ whole: false }]);
  });
});

describe('bad input', () => {
  const three = listOf(['a', 'b', 'c'].map((name) => widget(name, { status: { phase: name } })));
  const lineOf = (text, part) => text.split('\n').findIndex((line) => line.includes(part)) + 1;

  it.each([
    ['YAML', yaml(three).replace('phase: b', 'phase: b: oops')],
    ['JSON', pretty(three).replace('"phase": "b"', '"phase": "b" oops')],
  ])('costs only the broken item of a %s list, and names its line', (_, text) => {
    const { names, problems, ofType } = read(text);
    expect(names).toEqual(['a', 'c']);
    expect(problems).toMatchObject([{ line: lineOf(text, 'oops') }]);
    expect(ofType('list')).toMatchObject([{ whole: false }]);
  });

  it.each([yaml, pretty])('never passes off the item at which a list was cut as whole', (write) => {
    const text = write(three);
    const { names, problems } = read(text.slice(0, text.lastIndexOf('status') - 2));
    expect(names).toEqual(['a', 'b']);
    expect(problems[0].text).toContain('cut short');
  });

  it('reads what was appended to JSON that is cut short', () => {
    const cut = pretty(widget('a')).split('\n').slice(0, 5).join('\n');
    expect(read(`${cut}\n${pretty(widget('b'))}`)).toMatchObject({
      names: ['b'],
      problems: [{ line: 5 }],
    });
  });

  it('fails an object with a stray line in it, rather than lose its status', () => {
    const text = `${yaml(widget('a'))}wrapped by the terminal\nstatus:\n  phase: Ready\n---\n${yaml(widget('b'))}`;
    const { names, problems } = read(text);
    expect(names).toEqual(['b']);
    expect(problems).toHaveLength(1);
  });

  it('says so when a key is given twice', () => {
    expect(read(`${yaml(widget('a', { status: {} }))}status: {}\n`).problems).toMatchObject([
      { line: 8 },
    ]);
  });

  it('refuses aliases that expand without bound, and takes modest ones', () => {
    const levels = Array.from({ length: 30 }, (_, n) => `  l${n + 1}: &l${n + 1} [*l${n}, *l${n}]`);
    const withLevels = (count) =>
      `${yaml(widget('a'))}spec:\n  l0: &l0 [x]\n${levels.slice(0, count).join('\n')}`;
    expect(read(withLevels(30)).problems[0].text).toMatch(/aliases expand past the limit/);
    expect(read(withLevels(1)).objects[0].spec.l1).toEqual([['x'], ['x']]);
  });

  it('refuses nesting past the limit', () => {
    const deep = '['.repeat(50_000) + ']'.repeat(50_000);
    expect(
      read(`{"kind":"Widget","metadata":{"name":"a"},"spec":${deep}}`).problems[0].text,
    ).toMatch(/nests past/);
    expect(read(`${yaml(widget('a'))}spec: ${deep}`).problems[0].text).toMatch(/maxDepth/);
  });

  it('never throws, however good input is cut and shuffled', () => {
    const extra = [
      'Name:  a',
      'Namespace:  b',
      'Kind:  K',
      'Events:',
      'Data',
      '====',
      '[New Event] a/b',
      'LAST SEEN   TYPE   REASON   OBJECT   MESSAGE',
    ];
    const lines = [
      ...Object.values(FORMS).flatMap((form) => form([widget('a')]).split('\n')),
      ...extra,
    ];
    const line = fc.oneof(
      { arbitrary: fc.constantFrom(...lines), weight: 9 },
      { arbitrary: fc.string(), weight: 1 },
    );
    const property = fc.property(fc.array(line, { maxLength: 60, size: 'max' }), (chosen) => {
      for (const { line } of read(chosen.join('\n')).problems)
        expect(line).toBeLessThanOrEqual(chosen.length + 1);
    });
    fc.assert(property, { seed: 2, numRuns: 1000 });
  });
});

describe('logs among other output', () => {
  const LINE = '{"level":"error","msg":"failed","metadata":{"name":"a"}}';

  it('are told from objects, and take their origin from the command', () => {
    const { names, logs } = read(
      `$ kubectl -n ops logs -f deploy/widgets -c manager\nstarting\n${LINE}\n$ kubectl get widgets -o yaml\n${yaml(widget('a'))}`,
    );
    const source = { namespace: 'ops', pod: 'widgets', container: 'manager' };
    expect(logs).toEqual([
      { line: 'starting', ...source },
      { line: LINE, ...source },
    ]);
    expect(names).toEqual(['a']);
  });

  it('keep lines that merely look like YAML, and yield no manifest as an object', () => {
    const { logs, names } = read(
      `${LINE}\npanic: nil map\n\tmain.go:3\n${LINE}\n${yaml({ ...widget('a'), metadata: { name: 'a' } })}`,
    );
    expect(logs.map(({ line }) => line)).toEqual([LINE, 'panic: nil map', '\tmain.go:3', LINE]);
    expect(names).toEqual([]);
  });

  it('lie between the markers of cluster-info dump, whose end may share a line', () => {
    const marker = (word) => `==== ${word} logs for container manager of pod ops/widgets-0 ====\n`;
    const { names, logs } = read(
      `${pretty(widget('a'))}${marker('START')}{\nlast${marker('END')}${pretty(widget('b'))}`,
    );
    expect(names).toEqual(['a', 'b']);
    expect(logs).toEqual(
      ['{', 'last'].map((line) => ({
        line,
        namespace: 'ops',
        pod: 'widgets-0',
        container: 'manager',
      })),
    );
  });
});

describe('events as text', () => {
  it.each([
    [
      'LAST SEEN   TYPE      REASON   OBJECT     MESSAGE\n2m5s        Warning   Failed   widget/a   no route to a/b',
      { count: 1, firstAge: 125_000 },
    ],
    [
      'NAMESPACE   LAST SEEN   TYPE   REASON   OBJECT   MESSAGE\nshop   2m5s (x9 over 1h)   Warning   Failed   Widget/a   no route to a/b',
      { count: 9, firstAge: 3_600_000, about: { namespace: 'shop' } },
    ],
    [
      'LAST SEEN   TYPE   REASON   OBJECT   SUBOBJECT   SOURCE   MESSAGE   FIRST SEEN   COUNT   NAME\n2m5s   Warning   Failed   widget/a      widgets   no route to a/b   10m   4   a.17',
      { count: 4, firstAge: 600_000, reporter: 'widgets' },
    ],
  ])('are read from the table %j', (table, rest) => {
    const rows = read(table).ofType('event-row');
    expect(rows).toMatchObject([
      {
        about: { name: 'a' },
        eventType: 'Warning',
        reason: 'Failed',
        message: 'no route to a/b',
        lastAge: 125_000,
      },
    ]);
    expect(rows).toMatchObject([rest]);
  });

  it("are moved to UTC in Cluster API's records, by the time in their names", () => {
    const name = `a.${(BigInt(Date.UTC(2025, 2, 4, 10, 4, 59)) * 1_000_000n).toString(16)}`;
    const full =
      'InvolvedObject:v1.ObjectReference{Name:"a"}, FirstTimestamp:time.Date(2025, time.March, 4, 15, 35, 0, 0, time.Local)';
    const text = `[New Event] shop/${name}\n\treason: Failed\n\tmessage: no\n\tfull: ${full}`;
    expect(read(text).objects).toMatchObject([{ firstTimestamp: '2025-03-04T10:05:00Z' }]);
  });

  it("are read from Cluster API's records", () => {
    const full =
      '&v1.Event{ObjectMeta:v1.ObjectMeta{Name:"a.17", UID:"e1", ResourceVersion:"7"}, InvolvedObject:v1.ObjectReference{Kind:"Widget", Namespace:"shop", Name:"a", UID:"uid-a", APIVersion:"example.com/v1"}, LastTimestamp:time.Date(2025, time.March, 4, 10, 5, 0, 0, time.Local), Count:3, Type:"Warning"}';
    const text = `[New Event] shop/a.17\n\tresource: example.com/v1/Widget/a\n\treason: Failed\n\tmessage: one\ntwo\n\tfull: ${full}`;
    expect(read(text).objects).toMatchObject([
      {
        metadata: { uid: 'e1' },
        involvedObject: { kind: 'Widget', uid: 'uid-a' },
        type: 'Warning',
        message: 'one\ntwo',
        count: 3,
        lastTimestamp: '2025-03-04T10:05:00Z',
      },
    ]);
  });
});

describe("kubectl's errors", () => {
  const FORBIDDEN =
    'secrets is forbidden: User "u" cannot list resource "secrets" in API group "" in the namespace "shop"';

  it.each([
    `Error from server (Forbidden): ${FORBIDDEN}`,
    pretty({ shop: FORBIDDEN }),
    pretty([FORBIDDEN]),
  ])('say what was forbidden', (text) => {
    expect(read(text).ofType('refusal')).toMatchObject([
      { plural: 'secrets', group: '', namespace: 'shop' },
    ]);
  });

  it('say what is not there, where the command gives the namespace', () => {
    const answer = 'Error from server (NotFound): secrets "uri" not found';
    expect(read(`$ kubectl get secret uri -n shop\n${answer}`).ofType('refusal')).toMatchObject([
      { name: 'uri', namespace: 'shop' },
    ]);
  });

  it('do not spoil the output that follows them', () => {
    const { names, problems } = read(
      `error: the server doesn't have a resource type "x"\n${yaml(widget('a'))}`,
    );
    expect(names).toEqual(['a']);
    expect(problems).toMatchObject([{ line: 1 }]);
  });
});
