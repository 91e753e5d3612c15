/** Measures reading logs and redacting objects, on one thread: `npx tsx e2e/bench/logs.ts`. */
import { attribute } from '@/lib/logs/attribute';
import { LogReader } from '@/lib/logs/log-reader';
import { meaningOf } from '@/lib/logs/meaning';
import type { LogRecord, SubjectDirectory } from '@/lib/logs/record';
import type { KubeObject, ObjectKey } from '@/lib/model/kube';
import { redactObject } from '@/lib/redaction/redact-object';

const RESOURCES = 20_000;
const LINES = 100_000;
const ROUNDS = 5;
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

const FORMATS: Record<string, (key: ObjectKey, msg: string, error?: string) => string> = {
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
function linesIn(write: (key: ObjectKey, msg: string, error?: string) => string): string[] {
  const lines = Array.from({ length: LINES / RESOURCES }).flatMap((_, pass) =>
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
    if (record && meaningOf(record) !== 'other') understood += attribute(record, directory).length;
  };
  for (const text of lines) take(reader.push({ text }));
  take(reader.flush());
  if (understood !== lines.length) throw new Error(`understood ${understood} of ${lines.length}`);
}

/** Processor time, so that other work on the machine counts for less. */
function medianMicroseconds(work: () => void): number {
  const times = Array.from({ length: ROUNDS }, () => {
    const before = process.cpuUsage();
    work();
    const { user, system } = process.cpuUsage(before);
    return user + system;
  });
  return times.sort((a, b) => a - b)[Math.floor(ROUNDS / 2)] ?? NaN;
}

function objectFor({ namespace, name }: ObjectKey): KubeObject {
  const settings = Array.from({ length: 18 }, (_, index) => ({
    name: `setting-${index}`,
    value: `a value of ordinary length for ${name}`,
  }));
  const condition = { status: 'True', reason: 'Synced', lastTransitionTime: TIME };
  const conditions = ['Ready', 'Synced', 'Healthy'].map((type) => ({ type, ...condition }));
  const object = {
    apiVersion: 'example.com/v1',
    kind: 'Widget',
    metadata: { name, namespace, creationTimestamp: TIME, annotations: { team: namespace } },
    spec: { passwordSecretRef: { name: `${name}-secret`, key: 'password' }, settings },
    status: { observedGeneration: 1, conditions },
  };
  return JSON.parse(JSON.stringify(object)) as KubeObject;
}

for (const [format, write] of Object.entries(FORMATS)) {
  const lines = linesIn(write);
  const perSecond = Math.round(LINES / (medianMicroseconds(() => read(lines)) / 1e6));
  console.log(`${format.padEnd(14)} ${perSecond.toLocaleString('en')} lines a second`);
}

const objects = keys.map(objectFor);
const each = medianMicroseconds(() => objects.forEach(redactObject)) / objects.length;
const size = JSON.stringify(objects[0]).length;
console.log(`${'redaction'.padEnd(14)} ${each.toFixed(1)} µs for an object of ${size} bytes`);
