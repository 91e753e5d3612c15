import { toKubeObject } from '@/lib/model/kube';
import { formatTime } from '@/lib/model/time';
import type { SectionType } from './section';

const OPENING = /^\[(?:New|Updated) Event\] (?:(\S+)\/)?(\S+)/;
const MONTHS = 'JanFebMarAprMayJunJulAugSepOctNovDec';

function textField(struct: string, name: string): string | undefined {
  return new RegExp(String.raw`\b${name}:"([^"]+)"`).exec(struct)?.[1];
}

/** Go prints `time.Local` without saying which zone that was. Test runners use UTC. */
function timeField(struct: string, name: string): string | undefined {
  const date = String.raw`time\.Date\((\d{4}), time\.(\w{3})\w*, (\d\d?), (\d\d?), (\d\d?), (\d\d?)`;
  const match = new RegExp(String.raw`\b${name}:(?:v1\.\w+\{Time:)?${date}`).exec(struct);
  if (!match) return undefined;
  const [year = 0, , day, hour, minute, second] = match.slice(1).map(Number);
  return formatTime(Date.UTC(year, MONTHS.indexOf(match[2] ?? '') / 3, day, hour, minute, second));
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

    const object = toKubeObject({
      apiVersion: 'v1',
      kind: 'Event',
      metadata: {
        name,
        namespace,
        uid: textField(full, 'UID'),
        resourceVersion: textField(full, 'ResourceVersion'),
        creationTimestamp: timeField(full, 'CreationTimestamp'),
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
      firstTimestamp: timeField(full, 'FirstTimestamp'),
      lastTimestamp: timeField(full, 'LastTimestamp'),
    });
    return object ? [{ type: 'object', object }] : [];
  },
};
