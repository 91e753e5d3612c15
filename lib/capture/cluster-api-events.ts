import { toKubeObject } from '@/lib/model/kube';
import { formatTime } from '@/lib/model/time';
import type { Time } from '@/lib/model/time';
import { nearestZone } from './capture-time';
import type { SectionType } from './section';

const OPENING = /^\[(?:New|Updated) Event\] (?:(\S+)\/)?(\S+)/;
const MONTHS = 'JanFebMarAprMayJunJulAugSepOctNovDec';

function textField(struct: string, name: string): string | undefined {
  return new RegExp(String.raw`\b${name}:"([^"]+)"`).exec(struct)?.[1];
}

function printedTime(struct: string, name: string): Time | undefined {
  const date = String.raw`time\.Date\((\d{4}), time\.(\w{3})\w*, (\d\d?), (\d\d?), (\d\d?), (\d\d?)`;
  const match = new RegExp(String.raw`\b${name}:(?:v1\.\w+\{Time:)?${date}`).exec(struct);
  if (!match) return undefined;
  const [year = 0, , day, hour, minute, second] = match.slice(1).map(Number);
  return Date.UTC(year, MONTHS.indexOf(match[2] ?? '') / 3, day, hour, minute, second);
}

/** Go prints `time.Local` without saying which zone that was, but an Event's name ends in its time. */
function zoneOf(struct: string, name = ''): number {
  const nanoseconds = /\.([0-9a-f]{16})$/.exec(name)?.[1];
  const printed = printedTime(struct, 'FirstTimestamp') ?? printedTime(struct, 'CreationTimestamp');
  return nanoseconds && printed ? nearestZone(printed - parseInt(nanoseconds, 16) / 1e6) : 0;
}

/** The records of `events.log` in Cluster API's test artifacts, which end in a printed Go struct. */
export const clusterApiEventSection: SectionType = {
  open(line) {
    if (!OPENING.test(line)) return undefined;
    let complete = false;
    return (next) => {
      if (complete || OPENING.test(next)) return false;
      complete = /^\s+full: /.test(next);
      return true;
    };
  },
  read(lines) {
    const record = lines.join('\n');
    const [, namespace, name] = OPENING.exec(record) ?? [];
    const [, reason, message, full = ''] =
      /^[\t ]+reason: (.*)\n[\t ]+message: ([^]*?)\n[\t ]+full: (.*)/m.exec(record) ?? [];
    const involved = /InvolvedObject:[^}]*/.exec(full)?.[0];
    if (!involved) return [{ type: 'problem', line: 1, text: 'an event is cut short' }];

    const zone = zoneOf(full, name);
    const timeOf = (field: string): string | undefined => {
      const printed = printedTime(full, field);
      return printed === undefined ? undefined : formatTime(printed - zone);
    };
    const object = toKubeObject({
      apiVersion: 'v1',
      kind: 'Event',
      metadata: {
        name,
        namespace,
        uid: textField(full, 'UID'),
        resourceVersion: textField(full, 'ResourceVersion'),
        creationTimestamp: timeOf('CreationTimestamp'),
      },
      involvedObject: {
        apiVersion: textField(involved, 'APIVersion'),
        kind: textField(involved, 'Kind'),
        namespace: textField(involved, 'Namespace'),
        name: textField(involved, 'Name'),
        uid: textField(involved, 'UID'),
      },
      type: textField(full, 'Type'),
      reason,
      message,
      source: { component: textField(full, 'Component') },
      count: Number(/\bCount:(\d+)/.exec(full)?.[1] ?? 1),
      firstTimestamp: timeOf('FirstTimestamp'),
      lastTimestamp: timeOf('LastTimestamp'),
    });
    return object ? [{ type: 'object', object }] : [];
  },
};
