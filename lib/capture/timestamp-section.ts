import { parseTime } from '@/lib/model/time';
import { ONE_LINE } from './section';
import type { SectionType } from './section';

/** Go's own way to print a time, which must-gather writes, and crust-gather's in quotes. */
const STAMPS = [
  /^(\d{4}-\d\d-\d\d) (\d\d:\d\d:\d\d)(?:\.\d+)? ([+-]\d\d)(\d\d) \S+ m=\+[\d.]+\s*$/,
  /^"(\d{4}-\d\d-\d\d)[ T](\d\d:\d\d:\d\d)(?:\.\d+)?(?: UTC|Z)?"\s*$/,
];

/** A line that holds only the time at which a capture was taken. */
export const timestampSection: SectionType = {
  open(line, { inLog }) {
    return !inLog && STAMPS.some((stamp) => stamp.test(line)) ? ONE_LINE : undefined;
  },
  read([line = '']) {
    const match = STAMPS.map((stamp) => stamp.exec(line)).find((found) => found !== null);
    const [, date, clock, hours = '+00', minutes = '00'] = match ?? [];
    const at = parseTime(`${date}T${clock}${hours}:${minutes}`);
    return at === undefined ? [] : [{ type: 'taken', at }];
  },
};
