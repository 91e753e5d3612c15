import { describeSection } from './describe/describe-section';
import { fragmentOf } from './fragments';
import type { PartialPiece, Piece } from './piece';
import { isBlank } from './section';
import type { SectionContext, SectionType } from './section';

const HEADING = /^(?:Namespace|Labels|API Version|Kind|Metadata|Spec|Status|Conditions|Events):/;
const CONDITION_FIELD = /^(?:Last \w+ Time|Message|Observed Generation|Reason|Status|Type):\s+\S/;
const EVENTS_HEADER = /^Type\s+Reason\s+Age\s+From\s+Message/;
const EVENT_ROW = /^(?:Normal|Warning)\s+\w+\s+(?:\d+[smhdy])+\s/;
const SIGN = /^\s*(?:(?:Status|Conditions|Events):\s*$|Type:\s+\S+\s*$)/;
const STAND_IN = 'unnamed';

const isInEvents = (line: string): boolean => EVENTS_HEADER.test(line) || EVENT_ROW.test(line);

/** Puts back the heading that stood above the first line. */
function withHeading(lines: string[]): string[] {
  const [first = ''] = lines;
  if (isInEvents(first)) return ['Events:', ...lines];
  if (!CONDITION_FIELD.test(first)) return lines;
  return ['Conditions:', ...lines.map((line) => (CONDITION_FIELD.test(line) ? `  ${line}` : line))];
}

function readPart(lines: string[], context: SectionContext): PartialPiece | undefined {
  const name = /^Name:\s+(\S+)/.exec(lines[0] ?? '')?.[1];
  const head = [`Name: ${name ?? STAND_IN}`, `Kind: ${STAND_IN}`];
  const pieces = describeSection.read(
    [...head, ...withHeading(name ? lines.slice(1) : lines)],
    context,
  );
  const object = pieces.find((piece) => piece.type === 'object')?.object;
  const events = pieces.filter((piece) => piece.type === 'event-row');
  if (!object) return undefined;

  const { apiVersion, kind, metadata, spec, conditions, phase } = object;
  const status = conditions ? { conditions, phase } : object.status;
  const fragment = fragmentOf({ metadata: { ...metadata, name }, spec, status });
  if (!fragment && (name || events.length === 0)) return undefined;
  const known = kind === STAND_IN ? {} : { kind, apiVersion };
  return { type: 'partial', form: 'fragment', fields: {}, ...fragment, ...known, events };
}

/** `kubectl describe` of a whole object or, where that does not tell the kind, of a part of one. */
export const descriptionSection: SectionType = {
  ...describeSection,
  read(lines, context): Piece[] {
    const pieces = describeSection.read(lines, context);
    const part = pieces[0]?.type === 'problem' ? readPart(lines, context) : undefined;
    return part ? [part] : pieces;
  },
};

/** The Status, Conditions or Events that someone cut out of `kubectl describe`. */
export const descriptionPartSection: SectionType = {
  open(first, context) {
    const mayBegin = HEADING.test(first) || CONDITION_FIELD.test(first) || isInEvents(first);
    if (context.inLog || !mayBegin) return undefined;
    let inEvents = isInEvents(first);
    return (line, next) => {
      inEvents ||= line.startsWith('Events:');
      if (isBlank(line)) return /^\s+\S/.test(next) || HEADING.test(next);
      if (inEvents) return /^(?:\s|----|Events:)/.test(line) || isInEvents(line);
      return /^(?:\s|(?!Name:)[A-Z][\w -]*:(?:\s|$))/.test(line) || /^\s+\S/.test(next);
    };
  },
  confirm: (lines) => lines.some((line) => SIGN.test(line) || isInEvents(line)),
  read(lines, context) {
    const part = readPart(lines, context);
    return part ? [part] : [];
  },
};
