import { InvalidArgumentError, Option } from 'commander';
import type { Command } from 'commander';
import { messageOf, UserError } from '@/server/common/user-error';

interface FlagSettings {
  /** Throws an InvalidArgumentError that says what was expected. */
  parse?: (text: string) => unknown;
  repeatable?: boolean;
  /** Its name among the parsed options, where the usual one is taken. */
  attribute?: string;
}

const ON = ['1', 'true', 'yes', 'on'];
const OFF = ['0', 'false', 'no', 'off'];

/** Kubernetes sets CROSSCHECK_PORT to this in every pod beside a Service named crosscheck. */
const SERVICE_LINK = /^tcp:\/\//;

/**
 * An option with a CROSSCHECK_* variable. Commander's own variables will not do: they take `false`
 * for true, and cannot hold a list.
 */
export class Flag extends Option {
  readonly variable = `CROSSCHECK_${this.name().replaceAll('-', '_').toUpperCase()}`;

  constructor(
    flags: string,
    description: string,
    private readonly settings: FlagSettings = {},
  ) {
    super(flags, settings.repeatable ? `${description} (repeatable)` : description);
    if (!this.required) return;
    this.argParser((text: string, earlier: unknown) => {
      if (!settings.repeatable) return this.parseOne(text);
      return [...(Array.isArray(earlier) ? (earlier as unknown[]) : []), this.parseOne(text)];
    });
  }

  override attributeName(): string {
    return this.settings.attribute ?? super.attributeName();
  }

  /** Undefined where the variable is unset or empty. */
  fromEnvironment(): unknown {
    const text = process.env[this.variable]?.trim();
    if (!text || SERVICE_LINK.test(text)) return undefined;
    try {
      if (!this.required) return parseSwitch(text) !== this.negate;
      if (!this.settings.repeatable) return this.parseOne(text);
      return text.split(',').map((item) => this.parseOne(item.trim()));
    } catch (error) {
      throw new UserError(`${this.variable} is invalid. ${messageOf(error)}`);
    }
  }

  private parseOne(text: string): unknown {
    if (text === '') throw new InvalidArgumentError('Expected a value.');
    return this.settings.parse ? this.settings.parse(text) : text;
  }
}

function parseSwitch(text: string): boolean {
  const word = text.toLowerCase();
  if (![...ON, ...OFF].includes(word)) throw new InvalidArgumentError('Expected true or false.');
  return ON.includes(word);
}

/** The command line wins over a variable. */
export function addFlags(command: Command, flags: Flag[]): Command {
  for (const flag of flags) command.addOption(flag);
  return command.hook('preAction', () => {
    for (const flag of flags) {
      const attribute = flag.attributeName();
      if (command.getOptionValueSource(attribute) === 'cli') continue;
      const value = flag.fromEnvironment();
      if (value !== undefined) command.setOptionValueWithSource(attribute, value, 'env');
    }
  });
}
