import { type Command, InvalidArgumentError } from 'commander';

export const commandFactory =
  (parent: Command) =>
  (name: string, description: string, example: string): Command =>
    parent.command(name).description(description).addHelpText('after', `\nExample:\n  ${example}`);

export const APP_OPTION = ['--app <name>', 'the app (default: the first in the config)'] as const;

export const upTo =
  (most: number) =>
  (text: string): number => {
    if (/^[1-9]\d*$/.test(text) && Number(text) <= most) return Number(text);
    throw new InvalidArgumentError(`It must be a whole number from 1 to ${most}.`);
  };
