import { LIMITS } from './limits';

/** What a pasted command line tells about the output below it. */
export interface KubectlCommand {
  /** `get`, `describe`, `logs`; empty for a command that is not kubectl. */
  verb: string;
  /** What follows the verb, less the flags. */
  operands: string[];
  namespace?: string;
  container?: string;
  /** It asks for some objects of a kind, by name or by a selector, rather than for all. */
  isSelective?: boolean;
}

const KUBECTL_LINE =
  /^(?:(?:[^\s"][^"]{0,160}?)??[$#%>❯»+] +|➜ .{0,80}? )?(?:sudo |microk8s[ .]|k3s )?(?:kubectl|oc|k)(?:\.exe)? +(\S.*)$/;
const OTHER_PROMPT =
  /^(?:[\w.-]+@[\w.-]+:\S*[$#]|\[[\w.-]+@[^\]]+\][$#]|PS [A-Z/][^>]*>|[$❯])(?: |$)/;
const FLAGS_WITH_VALUE =
  /^(?:-[nclof]|--(?:namespace|container|selector|output|context|kubeconfig|tail|since|sort-by|field-selector|for))$/;
const SELECTIVE_FLAGS = ['-l', '--selector', '--field-selector', '-f'];

export function parseCommandLine(line: string): KubectlCommand | undefined {
  if (line.length > LIMITS.searchedLine) return undefined;
  const commandLine = KUBECTL_LINE.exec(line)?.[1];
  if (commandLine === undefined)
    return OTHER_PROMPT.test(line) ? { verb: '', operands: [] } : undefined;

  const words = (commandLine.split(/[|>;]/)[0] ?? '').replace(/["']/g, '').trim().split(/\s+/);
  const flags = new Map<string, string | undefined>();
  const positional: string[] = [];
  for (let word = words.shift(); word !== undefined; word = words.shift()) {
    const [flag = '', value] = word.split('=');
    const followsLog = word === '-f' && positional[0] === 'logs';
    if (!word.startsWith('-')) positional.push(word);
    else if (FLAGS_WITH_VALUE.test(flag) && !followsLog) flags.set(flag, value ?? words.shift());
    else if (/^-[nc]./.test(word)) flags.set(word.slice(0, 2), word.slice(2));
  }
  const [verb = '', ...operands] = positional;
  return {
    verb,
    operands,
    namespace: flags.get('-n') ?? flags.get('--namespace'),
    container: flags.get('-c') ?? flags.get('--container'),
    isSelective:
      /\|\s*(?:e?grep|head|tail)\b/.test(commandLine) ||
      operands.length > 1 ||
      operands[0]?.includes('/') ||
      SELECTIVE_FLAGS.some((flag) => flags.has(flag)),
  };
}

/** The one kind that a command asks about, as it was written, and the one object of it. */
export function subjectOf(command: KubectlCommand | undefined): { kind?: string; name?: string } {
  if (command?.verb !== 'get' && command?.verb !== 'describe') return {};
  const [kind, name, another] = command.operands.flatMap((operand) => operand.split('/'));
  if (!kind || kind === 'all' || !/^[\w.-]+$/.test(kind)) return {};
  return { kind, name: another ? undefined : name };
}
