import { InvalidArgumentError } from 'commander';
import type { Command } from 'commander';
import { addFlags, Flag } from './flag';
import { durationValue, oneOf } from './option-values';
import {
  addAtFlag,
  addClusterFlags,
  addJudgingFlags,
  addServerFlags,
  FAIL_ON,
  OUTPUTS,
} from './options';
import type { FailOn, ScanFlags } from './options';

function failOnValue(text: string): FailOn[] {
  return text.split(',').map((word) => {
    const found = FAIL_ON.find((choice) => choice === word.trim());
    if (!found) throw new InvalidArgumentError(`Expected any of ${FAIL_ON.join(', ')}.`);
    return found;
  });
}

export function addScanCommand(program: Command): void {
  const command = program
    .command('scan')
    .description('judge a capture or the live cluster once, and print the result')
    .argument(
      '[path...]',
      'files, folders or archives; - for standard input; none for the live cluster',
    );
  addFlags(command, [
    new Flag('--json', 'the same as --output json'),
    new Flag('-o, --output <format>', `${OUTPUTS.join(', ')}; default: text`, {
      parse: oneOf(OUTPUTS),
    }),
    new Flag('--fail-on <what>', `exit 1 on ${FAIL_ON.join(', ')}; default: warning`, {
      parse: failOnValue,
      repeatable: true,
    }),
    new Flag('--wait <duration>', 'watch until the selection is ready, with no findings', {
      parse: durationValue,
    }),
    new Flag('--timeout <duration>', 'how long reading a live cluster may take; default: 2m', {
      parse: durationValue,
    }),
  ]);
  addServerFlags(addJudgingFlags(addClusterFlags(addAtFlag(command)))).action(
    async (paths: string[], flags: ScanFlags) => {
      const { scan } = await import('./scan-action');
      process.exitCode = await scan(paths, flags);
    },
  );
}
