#!/usr/bin/env node
// Each command loads its own code, so that `--help` is instant and a worker holds only what it runs.

import { SERVICES } from '@recado/contracts';
import { messageOf } from '@recado/text';
import { Argument, Command } from 'commander';
import { APP_OPTION, commandOf } from './commands/command.ts';
import { dataCommands } from './commands/data.ts';
import { operationCommands } from './commands/operations.ts';

const recado = new Command('recado')
  .description('A self-hosted backend for chat agents.')
  .addHelpText('after', '\nExample:\n  recado init && recado dev')
  .showHelpAfterError();

const command = commandOf(recado);

command(
  'init',
  'Write a starter config in this folder, unless it has one.',
  'recado init && recado dev',
).action(async () => (await import('./commands/init.ts')).init());

command(
  'dev',
  'Run every service in one process, with no servers. On a terminal, also open a chat.',
  'PORT=3000 recado dev',
).action(async () => (await import('./commands/dev.ts')).dev());

command(
  'serve',
  'Run services on real servers: all of them on one Postgres, or any of them with NATS and Redis too.',
  'DATABASE_URL=postgres://recado:secret@db/recado recado serve all',
)
  .addArgument(new Argument('<service...>').choices(['all', ...SERVICES, 'dashboard']))
  .action(async (names) => (await import('./commands/serve.ts')).serve(names));

command(
  'move',
  'Copy the data of a stopped "recado dev", whole, into an empty Postgres.',
  'recado move --to postgres://recado:secret@db/recado',
)
  .requiredOption('--to <url>', 'the database')
  .action(async (options) => (await import('./commands/move.ts')).move(options));

command(
  'doctor',
  'Try every configured server, model and channel, and say what to change.',
  'recado doctor',
).action(async () => (await import('./commands/doctor.ts')).doctor());

command('chat', 'Chat with a running Recado, and watch its tool calls.', 'recado chat --app shop --user ana')
  .option(...APP_OPTION)
  .option('--user <id>', 'who you are', 'you')
  .option('--session <id>', 'a session to continue (default: a new one)')
  .action(async (options) => (await import('./commands/chat.ts')).chat(options));

dataCommands(recado);
operationCommands(recado);

try {
  await recado.parseAsync();
} catch (error) {
  console.error(
    process.env.LOG_LEVEL === 'debug' ? error : `recado: ${messageOf(error).replace(/\s*\n\s*/g, ' ')}`,
  );
  process.exit(1);
}
