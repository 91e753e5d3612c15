import { describe, expect, it } from 'vitest';
import { fingerprint, headline } from './headline';

const record = (message, error) => ({ level: 'error', message, error, fields: {}, raw: 'raw' });

describe('headline', () => {
  it('is the message and the error, once, on one line', () => {
    expect(headline(record('no luck', 'one\n\ttwo'))).toBe('no luck: one two');
    expect(headline(record('no luck: shut', 'shut'))).toBe('no luck: shut');
    expect(headline(record('', 'shut'))).toBe('shut');
  });

  it('does not cut a URL before its password can be recognised', () => {
    const text = headline(record(`${'a'.repeat(480)} amqp://u:swordfish-swordfish@host`));
    expect(text).toHaveLength(500);
    expect(text).not.toContain('sword');
  });
});

describe('fingerprint', () => {
  const of = (message) => fingerprint(headline(record(message)));

  it.each([
    ['took 1.5s on try 3', 'took 2m10.25s on try 12'],
    ['dial 10.0.0.1:4000', 'dial 10.0.12.7:51234'],
    [
      'request 0a1b2c3d-aaaa-4bbb-8ccc-0123456789ab',
      'request deadbeef-1234-4abc-9def-ba9876543210',
    ],
    ['at 2025-03-04T10:12:00Z', 'at 2025-03-05T01:00:09.5Z'],
  ])('is equal for %s and %s', (a, b) => expect(of(a)).toBe(of(b)));

  it('differs where the cause does', () => {
    expect(of('Secret "a" not found')).not.toBe(of('Secret "b" not found'));
  });
});
