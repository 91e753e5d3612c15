const QUOTED = String.raw`'[^'\p{Cc}]*'`;
/** As `quote` writes one. */
const WORD = String.raw`(?:[\w@%+=:,./-]+|${QUOTED}(?:\\'${QUOTED})*)`;
const OPERAND = `(?!'?-)${WORD}`;
const SWITCH =
  '-A|--(?:watch|previous|show-managed-fields|all-namespaces|all-containers|prefix|timestamps)';
const FLAG = `-o yaml|${SWITCH}|(?:-c|-l|--field-selector) ${WORD}`;
const KUBECTL = `kubectl(?: --context ${WORD})?(?: -n ${WORD})? (?:get|describe|logs)(?: (?:${OPERAND}|${FLAG}))*`;
const GREP = `grep -F -- ${WORD}`;
const ONLY_READS = new RegExp(String.raw`^(?:${KUBECTL}(?: \| ${GREP})?|${GREP} ${WORD})$`, 'u');

const LONGEST = 4096;

export const COMMAND_LEFT_OUT = '# Left out: the export gave a command that may do more than read';

/** People paste a finding's command into a shell, so one from a file must be of a form that we write. */
export function harmlessCommand(command: string): string {
  return command.length <= LONGEST && ONLY_READS.test(command) ? command : COMMAND_LEFT_OUT;
}
