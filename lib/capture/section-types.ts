import { clusterApiEventSection } from './cluster-api-events';
import { describeSection } from './describe/describe-section';
import { eventTableSection } from './event-table';
import { jsonSection } from './json-section';
import { kubectlErrorSection } from './kubectl-errors';
import type { SectionType } from './section';
import { timestampSection } from './timestamp-section';
import { yamlSection } from './yaml-section';

/** Everything that a capture's text can hold besides logs. The first to claim a line has it. */
export const SECTION_TYPES: readonly SectionType[] = [
  kubectlErrorSection,
  timestampSection,
  clusterApiEventSection,
  jsonSection,
  describeSection,
  eventTableSection,
  yamlSection,
];
