import type { RefusalPiece } from './piece';
import { ONE_LINE } from './section';
import type { SectionType } from './section';

const KUBECTL_ERROR =
  /^(?:Error from server\b|error: (?:the server|You must be logged in)|Unable to connect to the server|The connection to the server)/;
const FORBIDDEN =
  /cannot list resource \\?"([\w.-]+)\\?" in API group \\?"([\w.-]*)\\?"(?: in the namespace \\?"([\w-]+))?/g;
const NOT_FOUND = /^Error from server \(NotFound\): ([a-z0-9]+)(?:\.(\S+))? "([^"]+)" not found/;

/** The lists that the API server refused, in any text that quotes its answers. */
export function refusalsIn(text: string): RefusalPiece[] {
  return [...text.matchAll(FORBIDDEN)].map(([, plural = '', group = '', namespace = '']) => ({
    type: 'refusal',
    plural,
    group,
    namespace,
    why: `listing ${plural} was forbidden when the capture was taken`,
  }));
}

/** What kubectl printed in place of the output that was asked for. */
export const kubectlErrorSection: SectionType = {
  open: (line, { inLog }) => (!inLog && KUBECTL_ERROR.test(line) ? ONE_LINE : undefined),
  read([line = ''], { command }) {
    const [, plural, group = '', name] = NOT_FOUND.exec(line) ?? [];
    if (plural) {
      return [{ type: 'refusal', plural, group, namespace: command?.namespace, name, why: line }];
    }
    return [...refusalsIn(line), { type: 'problem', line: 1, text: `kubectl failed: ${line}` }];
  },
};
