import { CommanderError } from 'commander';
import { UserError } from '@/server/common/user-error';
import { createProgram } from './program';
import { plainLines } from './scan-report/plain-text';

/** Exit code 1 is kept for a scan that has findings. */
const COULD_NOT_DO_THE_JOB = 2;

// Node.js would exit 1 on an error in a timer or a callback.
process.on('uncaughtException', (error) => {
  console.error(error);
  process.exit(COULD_NOT_DO_THE_JOB);
});

try {
  await createProgram().parseAsync();
} catch (error) {
  if (error instanceof CommanderError) {
    process.exitCode = error.exitCode === 0 ? 0 : COULD_NOT_DO_THE_JOB;
  } else {
    // A message may quote a file's name or a server's answer.
    console.error(error instanceof UserError ? `crosscheck: ${plainLines(error.message)}` : error);
    process.exitCode = COULD_NOT_DO_THE_JOB;
  }
}
