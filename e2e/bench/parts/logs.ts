import { attribute } from '@/lib/logs/attribute';
import { LogReader } from '@/lib/logs/log-reader';
import { classify } from '@/lib/logs/meaning';
import type { LogRecord, SubjectDirectory } from '@/lib/logs/record';
import type { ObjectKey } from '@/lib/model/kube';
import type { Bench } from '../bench';
import { median, ownCpuSeconds } from '../measure';
import type { Figure } from '../report';

const RESOURCES = 20_000;
const TIME = '2025-03-04T10:12:00.123Z';

const keys = Array.from({ length: RESOURCES }, (_, index): ObjectKey => {
  const namespace = `team-${index % 50}`;
  return { group: 'example.com', kind: 'Widget', namespace, name: `widget-${index}` };
});

const subjects = new Map(keys.map((key) => [key.name, [{ key }]]));
const directory: SubjectDirectory<{ key: ObjectKey }> = {
  named: (name) => subjects.get(name) ?? [],
  withUid: () => undefined,
  isKind: (kind) => kind.toLowerCase() === 'widget',
};

function context({ namespace, name }: ObjectKey, error?: string): object {
  const kind = { controller: 'widget', controllerGroup: 'example.com', controllerKind: 'Widget' };
  const reconcileID = '3f0c1b52-7a44-4e0b-9d55-0c8b1f6e2a17';
  return { ...kind, Widget: { name, namespace }, namespace, name, reconcileID, error };
}

const pair = (error?: string): string => (error ? ` err=${JSON.stringify(error)}` : '');

type Format = (key: ObjectKey, msg: string, error?: string) => string;

const FORMATS: Record<string, Format> = {
  'zap JSON': (key, msg, error) =>
    JSON.stringify({ level: 'info', ts: TIME, msg, ...context(key, error) }),
  'zap console': (key, msg, error) =>
    `${TIME}\tINFO\t${msg}\t${JSON.stringify(context(key, error))}`,
  klog: ({ namespace, name }, msg, error) =>
    `I0304 10:12:00.123456       1 sync.go:42] "${msg}" widget="${namespace}/${name}"${pair(error)}`,
  logfmt: ({ namespace, name }, msg, error) =>
    `time=${TIME} level=info msg="${msg}" key=${namespace}/${name}${pair(error)}`,
  'names in text': ({ namespace, name }, msg, error) =>
    `2025-03-04 10:12:00,123 INFO  Syncer:42 - ${msg} ${namespace}/${name}${error ? `: ${error}` : ''}`,
};

const MESSAGES = ['Start reconciling', 'Applying the desired state', 'Successfully reconciled'];

/** One line in ten has an error, which names the resource. */
function linesIn(write: Format, passes: number): string[] {
  const lines = Array.from({ length: passes }).flatMap((_, pass) =>
    keys.map((key, index) => {
      const error = index % 10 === 0 ? `Secret "${key.name}-login" not found` : undefined;
      return write(key, MESSAGES[(index + pass) % MESSAGES.length] ?? '', error);
    }),
  );
  return lines.join('\n').split('\n');
}

function read(lines: string[]): void {
  const reader = new LogReader(Date.now);
  let understood = 0;
  const take = (record?: LogRecord): void => {
    if (record && classify(record).meaning !== 'other')
      understood += attribute(record, directory).length;
  };
  for (const text of lines) take(reader.push({ text }));
  take(reader.flush());
  if (understood !== lines.length) throw new Error(`understood ${understood} of ${lines.length}`);
}

export async function* logs(bench: Bench): AsyncIterable<Figure> {
  for (const [name, format] of Object.entries(FORMATS)) {
    const lines = linesIn(format, bench.scaled(5));
    const seconds = median(await bench.repeat(() => ownCpuSeconds(() => read(lines))));
    const work = `${name}, parsed and attributed`;
    yield { work, value: lines.length / seconds, unit: 'lines a second', atLeast: 80_000 };
  }
}
