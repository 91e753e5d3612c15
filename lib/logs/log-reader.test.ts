import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { LogReader } from './log-reader';

const NOW = Date.parse('2025-03-04T12:00:00Z');
const AT = Date.parse('2025-03-04T10:12:00Z');

function read(lines, now = NOW) {
  const reader = new LogReader(() => now);
  const records = lines.map((line) =>
    reader.push(typeof line === 'string' ? { text: line } : line),
  );
  return [...records, reader.flush()].filter(Boolean);
}

describe('formats', () => {
  it.each([
    ['zap JSON', '{"level":"error","ts":1741083120.0,"logger":"w","msg":"no luck"}', 'w'],
    ['klog JSON', '{"ts":1741083120000.0,"msg":"no luck","err":"x"}', undefined],
    [
      'klog JSON with no error',
      '{"ts":1741083120000.0,"caller":"w.go:1","msg":"no luck"}',
      undefined,
    ],
    [
      'slog above ERROR',
      '{"time":"2025-03-04T10:12:00Z","level":"ERROR+4","msg":"no luck"}',
      undefined,
    ],
    ['slog above ERROR, by default', '2025/03/04 10:12:00 ERROR+4 no luck', undefined],
    ['pino', '{"level":50,"time":1741083120000,"msg":"no luck"}', undefined],
    [
      'tracing JSON',
      '{"timestamp":"2025-03-04T10:12:00Z","level":"ERROR","fields":{"message":"no luck"}}',
      undefined,
    ],
    ['zap console', '2025-03-04T10:12:00Z\tERROR\tw\tno luck\t{"a": 1}', 'w'],
    ['zap console with a caller', '1.74108312e+09\tERROR\tw\tpkg/w.go:12\tno luck', 'w'],
    ['zap console, pasted', '2025-03-04T10:12:00Z   ERROR   ctl.w   no luck   {"a": 1}', 'ctl.w'],
    ['klog', 'E0304 10:12:00.000000       1 w.go:12] no luck', undefined],
    ['structured klog', 'E0304 10:12:00.000000 1 w.go:12] "no luck" logger="w" a=1', 'w'],
    ['klogr', 'E0304 10:12:00.000000 1 w.go:12] op/w "msg"="no luck" "a"={"b":"c d"}', 'op/w'],
    ['logrus', 'time="2025-03-04T11:12:00+01:00" level=error msg="no luck" a=', undefined],
    [
      'logrus in colour',
      '\u001b[31mERRO\u001b[0m[2025-03-04T10:12:00Z] no luck     a=1',
      undefined,
    ],
    ['slog', 'time=2025-03-04T10:12:00.000Z level=ERROR msg="no luck" component=w', 'w'],
    ['slog by default', '2025/03/04 10:12:00 ERROR no luck a=1', undefined],
    ['capnslog', '2025-03-04 10:12:00.000000 E | op-w: no luck', 'op-w'],
    ['Log4j', '2025-03-04 10:12:00 ERROR Worker:12 - no luck', 'Worker:12'],
    ['Logback', '2025-03-04 10:12:00,000 [pool-1] ERROR c.e.Worker - no luck', 'c.e.Worker'],
    ['Log4j with context', '2025-03-04 10:12:00,000 c.e.W [ERROR][shop/a] no luck', 'c.e.W'],
    ['Quarkus', '2025-03-04 10:12:00,000 ERROR [c.e.W] (pool-1) no luck', 'c.e.W'],
    ['Spring Boot', '2025-03-04T10:12:00.000Z ERROR 1 --- [  main] c.e.W    : no luck', 'c.e.W'],
    ['Python', '2025-03-04 10:12:00,000 - worker - ERROR - no luck', 'worker'],
    ['kopf', '[2025-03-04 10:12:00,000] kopf.objects  [ERROR   ] [shop/a] no luck', 'kopf.objects'],
    ['tracing', '2025-03-04T10:12:00.000000Z ERROR op::w: no luck', 'op::w'],
    ['tracing in spans', '2025-03-04T10:12:00Z ERROR pass{id=1}:apply: op::w: no luck', undefined],
    ['env_logger', '[2025-03-04T10:12:00Z ERROR op::w] no luck', 'op::w'],
    ['.NET', '2025-03-04 10:12:00 fail: Op.W[0] no luck', 'Op.W'],
    ['Go', '2025/03/04 10:12:00 error: no luck', undefined],
  ])('reads %s', (_, raw, logger) => {
    expect(read([raw])).toMatchObject([{ at: AT, level: 'error', message: 'no luck', logger }]);
  });

  it.each([
    ['2025-03-04T15:42:00.25+05:30', 250],
    ['2025-03-04 02:12:00,007 -0800', 7],
    ['2025/03/04 10:12:00.999999999 +0000 UTC', 999],
    ['2025-03-04T10:12:01,001Z', 1001],
  ])('reads the time %s', (time, later) => {
    expect(read([`${time} INFO begun`])).toMatchObject([{ at: AT + later, message: 'begun' }]);
  });

  it.each(['2025-13-04T10:12:00Z', '2025-03-04T25:12:00Z', '0001-01-01T00:00:00Z'])(
    'takes %s for no time',
    (ts) => expect(read([JSON.stringify({ ts, msg: 'begun' })])[0].at).toBeUndefined(),
  );

  it.each([
    ['{"ts":1741083120000.0,"msg":"begun","v":0,"err":"x"}', 'info'],
    ['{"ts":"2025-03-04T10:12:00Z","msg":"begun"}', 'info'],
    ['level=WARN+2 msg=begun', 'warning'],
    ['level=DEBUG-4 msg=begun', 'debug'],
    ['{"level":"Level(-3)","msg":"begun"}', 'debug'],
  ])('gives %s the level %s', (raw, level) => expect(read([raw])).toMatchObject([{ level }]));

  it('takes the first of a repeated key, which is the context', () => {
    const [record] = read(['{"msg":"made","owner":{"name":"x"},"name":"cart","name":"cart-svc"}']);
    expect(record.fields.name).toBe('cart');
  });

  it.each([
    { level: 'info', msg: 'record', record: { error_severity: 'FATAL', message: 'disk full' } },
    { level: 'info', msg: JSON.stringify({ level: 'error', msg: 'disk full' }) },
  ])('unwraps %j', (line) => {
    expect(read([JSON.stringify(line)])).toMatchObject([{ level: 'error', message: 'disk full' }]);
  });

  it('does not take a nil error for an error', () => {
    expect(read(['level=info msg=done err=<nil>'])[0].error).toBeUndefined();
  });
});

describe('records on several lines', () => {
  it.each([
    [
      'Go',
      '2025-03-04T10:12:00Z\tERROR\tno luck\nexample.com/op.(*W).Run\n\t/src/w.go:12',
      undefined,
    ],
    [
      'Java',
      '2025-03-04 10:12:00 ERROR W:1 - no luck\njava.io.IOException: shut\n\tat W.run(W.java:1)',
      'java.io.IOException: shut',
    ],
    [
      'Python',
      'ERROR:root:no luck\nTraceback (most recent call last):\n  File "w.py"\nKeyError: 1',
      'KeyError: 1',
    ],
    [
      'klog',
      'E0304 10:12:00.000000 1 w.go:1] "no luck" err=<\n\tone\n\ttwo\n > name="a"',
      'one\n\ttwo',
    ],
  ])('joins those of %s', (_, raw, error) => {
    const [record, ...rest] = read([...raw.split('\n'), 'level=info msg=next']);
    expect(record).toMatchObject({ message: 'no luck', raw });
    expect(record.error).toBe(error);
    expect(rest).toMatchObject([{ message: 'next' }]);
  });

  it('keeps the output of an Ansible task under its banner', () => {
    const banner =
      '----- Ansible Task Status Event StdOut (example.com/v1, Kind=Wiki, docs/team) -----';
    expect(read([banner, 'fatal: [localhost]: FAILED! => {}', '...ignoring'])).toMatchObject([
      { level: 'debug', fields: { name: 'docs', namespace: 'team' } },
    ]);
  });

  it('cuts an endless stack trace short', () => {
    const [record] = read(['panic: no luck', ...Array(5000).fill('\tframe')]);
    expect(record.raw.split('\n')).toHaveLength(21);
  });

  it('does not join a plain line that came later', () => {
    const lines = [
      { at: AT, text: 'INFO begun' },
      { at: AT + 5000, text: 'something else' },
    ];
    expect(read(lines)).toHaveLength(2);
  });
});

describe('times', () => {
  it("prefers the kubelet's time, and hands a time on to a line with none", () => {
    const records = read([{ at: AT, text: 'time=2020-01-01T00:00:00Z msg=a' }, 'msg=b']);
    expect(records.map(({ at }) => at)).toEqual([AT, AT]);
  });

  it.each([
    ['1231', '2025-01-01T00:10:00Z', '2024-12-31T23:00:00Z'],
    ['0101', '2024-12-31T23:50:00Z', '2025-01-01T23:00:00Z'],
  ])('finds the year of klog date %s at %s', (date, now, expected) => {
    const [record] = read([`I${date} 23:00:00.000000 1 w.go:1] a`], Date.parse(now));
    expect(record.at).toBe(Date.parse(expected));
  });
});

describe('properties', () => {
  it('reads back any message and error', () => {
    const property = fc.property(fc.string(), fc.string(), (a, b) => {
      const [message, error] = [`m${a}.`, `e${b}.`];
      const [m, e] = [JSON.stringify(message), JSON.stringify(error)];
      const lines = [
        `{"msg":${m},"error":${e}}`,
        `level=error msg=${m} error=${e}`,
        `E0304 10:12:00.000000 1 w.go:1] ${m} err=${e}`,
        `2025-03-04T10:12:00Z\tERROR\t${message}\t{"error": ${e}}`,
      ];
      expect(read(lines)).toMatchObject(lines.map(() => ({ message, error })));
    });
    fc.assert(property, { seed: 1, numRuns: 300 });
  });

  it('loses no line, whatever it is', () => {
    const piece = fc.constantFrom(
      '{',
      '}',
      '"',
      '\t',
      ' ',
      'a=',
      'INFO',
      '[',
      '2025-03-04 10:12:00',
      '\\',
    );
    const line = fc
      .array(fc.oneof(piece, fc.string()), { maxLength: 8 })
      .map((all) => `${all.join('')}.`);
    const property = fc.property(fc.array(line, { minLength: 1, maxLength: 15 }), (lines) => {
      expect(read(lines).flatMap(({ raw }) => raw.split('\n'))).toEqual(lines);
    });
    fc.assert(property, { seed: 1, numRuns: 300 });
  });
});
