import type { Command } from 'commander';

/** Every command's help ends with an example. */
export const commandOf =
  (parent: Command) =>
  (name: string, description: string, example: string): Command =>
    parent.command(name).description(description).addHelpText('after', `\nExample:\n  ${example}`);

export const APP_OPTION = ['--app <name>', 'the app (default: the first in the config)'] as const;
