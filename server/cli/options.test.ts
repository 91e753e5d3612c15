import { Command } from 'commander';
import { afterEach, describe, expect, it, vi } from 'vitest';
import { addFlags } from './flag';
import { AT, CLUSTER, JUDGING, LISTEN } from './options';

function parse(args, env = {}) {
  for (const [name, value] of Object.entries(env)) vi.stubEnv(name, value);
  const command = new Command().exitOverride().configureOutput({ writeErr() {} });
  addFlags(command, [AT, ...CLUSTER, ...JUDGING, ...LISTEN]).action(() => {});
  return command.parse(args, { from: 'user' }).opts();
}

afterEach(() => vi.unstubAllEnvs());

describe('flags', () => {
  it.each([[['--logs', 'a.io=x=1.log', '--no-logs']], [['--no-logs', '--logs', 'a.io=x=1.log']]])(
    'keeps --logs apart from --no-logs: %j',
    (args) => {
      const localLogs = [{ group: 'a.io', file: 'x=1.log' }];
      expect(parse(args)).toMatchObject({ logs: false, localLogs });
    },
  );

  it('reads pod logs unless told not to', () => {
    expect(parse(['--logs', 'a.io=a.log']).logs).not.toBe(false);
  });

  it('takes a time with no zone as UTC', () => {
    const { at } = parse(['--at', '2025-03-04T10:12:00'], { TZ: 'Asia/Tokyo' });
    expect(at).toBe(Date.UTC(2025, 2, 4, 10, 12));
  });

  it.each([
    ['--port', '70000'],
    ['--port', '80x'],
    ['--at', 'yesterday'],
    ['--logs', 'operator.log'],
    ['--context', ''],
    ['--public-url', 'example.com'],
    ['--public-url', "https://example.com/it's"],
    ['--public-url', 'https://example.com/?a=1'],
    ['--log-level', 'loud'],
  ])('names %s when refusing %j', (flag, value) => {
    expect(() => parse([flag, value])).toThrow(new RegExp(`${flag}.*Expected`));
  });
});

describe('variables', () => {
  it('set values, lists and switches', () => {
    const env = {
      CROSSCHECK_PORT: '80',
      CROSSCHECK_CONTEXT: 'a, b',
      CROSSCHECK_NO_LOGS: 'true',
      CROSSCHECK_LOGS: 'a.io=a.log',
    };
    expect(parse([], env)).toMatchObject({
      port: 80,
      context: ['a', 'b'],
      logs: false,
      localLogs: [{ group: 'a.io', file: 'a.log' }],
    });
  });

  it('give way to the command line', () => {
    expect(parse(['--context', 'c'], { CROSSCHECK_CONTEXT: 'a,b' }).context).toEqual(['c']);
  });

  it('do not take false for true', () => {
    const env = { CROSSCHECK_ALLOW_UNAUTHENTICATED_ACCESS: 'false', CROSSCHECK_NO_LOGS: '0' };
    expect(parse([], env)).toMatchObject({ allowUnauthenticatedAccess: false, logs: true });
  });

  it('ignore the port that Kubernetes sets for a Service of our name', () => {
    expect(parse([], { CROSSCHECK_PORT: 'tcp://10.0.0.7:80' }).port).toBe(4310);
  });

  it('are named when invalid', () => {
    expect(() => parse([], { CROSSCHECK_PORT: 'http' })).toThrow(/CROSSCHECK_PORT.*a port/);
  });
});
