import type { Command } from 'commander';
import { LOG_FORMATS, LOG_LEVELS } from '@/server/config/flags';
import { addFlags, Flag } from './flag';
import { oneOf, portValue, publicUrlValue, sizeValue } from './option-values';

export function addListenFlags(command: Command): Command {
  return addFlags(command, [
    new Flag('--host <address>', 'the address to listen on').default('127.0.0.1'),
    new Flag('--port <number>', 'the port; 0 for any free one', { parse: portValue }).default(4310),
    new Flag('--public-url <url>', 'the URL that others open; its path is the sub-path', {
      parse: publicUrlValue,
    }),
    new Flag('--allow-host <name>', 'a further name that requests may ask for', {
      repeatable: true,
    }),
    new Flag('--allow-unauthenticated-access', 'listen beyond loopback, with no sign-in'),
    new Flag('--data-dir <dir>', "where history is kept; default: the user's data folder"),
    new Flag('--upload-max-size <size>', 'the largest file to take; default: 256MiB', {
      parse: sizeValue,
    }),
    new Flag('--upload-quota <size>', 'the room for all uploads; default: 1GiB', {
      parse: sizeValue,
    }),
    new Flag('--upload-memory <size>', 'the heap for reading one upload; default: 1GiB', {
      parse: sizeValue,
    }),
    new Flag('--log-level <level>', `${LOG_LEVELS.join(', ')}; default: info`, {
      parse: oneOf(LOG_LEVELS),
    }),
    new Flag('--log-format <format>', 'text or json; default: text on a terminal', {
      parse: oneOf(LOG_FORMATS),
    }),
    new Flag('--dev', 'serve the pages from source, for `npm run dev`').hideHelp(),
  ]);
}
