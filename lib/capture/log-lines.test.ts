import fc from 'fast-check';
import { expect, it } from 'vitest';
import { LogUnwrapper } from './log-lines';

const TIME = '2025-03-04T10:00:00.123456789Z';
const at = Date.parse(TIME);

it.each([
  [`${TIME} hello`, { line: { at, text: 'hello' } }],
  [`${TIME} stderr F hello`, { line: { at, text: 'hello' } }],
  [
    `[pod/p/c] ${TIME} hello`,
    { line: { at, text: 'hello' }, source: { pod: 'p', container: 'c' } },
  ],
  ['2025-03-04T10:00:00.123Z {"msg":"hello"}', { line: { at, text: '{"msg":"hello"}' } }],
])('unwraps %s', (raw, expected) => {
  expect(new LogUnwrapper().unwrap(raw)).toEqual(expected);
});

it.each(['2025-03-04T10:00:00.123Z INFO hello', `${TIME}\tINFO\thello`])(
  "leaves a controller's own time in %j",
  (text) => {
    expect(new LogUnwrapper().unwrap(text)).toEqual({ line: { text } });
  },
);

it('joins the parts that a runtime cut a line into', () => {
  const property = fc.property(fc.array(fc.string(), { minLength: 1 }), (parts) => {
    const unwrapper = new LogUnwrapper();
    const raw = parts.map(
      (part, index) => `${TIME} stdout ${index < parts.length - 1 ? 'P' : 'F'} ${part}`,
    );
    expect(raw.flatMap((line) => unwrapper.unwrap(line) ?? [])).toEqual([
      { line: { at, text: parts.join('') } },
    ]);
  });
  fc.assert(property, { seed: 4 });
});
