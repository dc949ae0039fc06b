#!/usr/bin/env node

// Each command loads its own code, so that `--help` is instant and a worker holds only what it runs.

import { createRequire } from 'node:module';
import { SERVICES } from '@recado/contracts';
import { messageOf } from '@recado/text';
import { Argument, Command } from 'commander';
import { APP_OPTION, commandFactory, upTo } from './commands/command.ts';
import { dataCommands } from './commands/data.ts';
import { operationCommands } from './commands/operations.ts';
import { loadEnvFile } from './config/env-file.ts';
import { oneLine } from './terminal/text.ts';

/** The API's own refusal speaks of a header, which the user of a command does not write. */
const WHERE_THE_KEY_IS =
  " A command sends the first of RECADO_API_KEYS, or RECADO_ADMIN_KEY for an admin's task. Set it in this shell or in .env.";

const recado = new Command('recado')
  .description('A self-hosted backend for chat agents.')
  .version(createRequire(import.meta.url)('../package.json').version)
  .addHelpText('after', '\nExample:\n  recado init && recado dev')
  .showHelpAfterError()
  .hook('preAction', loadEnvFile);

const command = commandFactory(recado);

command(
  'init',
  'Write a starter config, a test and .env.example in this folder, unless it has a config.',
  'recado init && recado dev',
).action(async () => (await import('./commands/init.ts')).init());

command(
  'dev',
  'Run every service in one process, with no servers, and follow changes to the config. On a terminal, also open a chat.',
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

command(
  'eval',
  'Play recorded sessions against the config, and show what changes. No tool runs, and nothing is stored or sent.',
  'recado eval --since 7d --thumbs-down --report eval.html',
)
  .argument('[file...]', 'exports, or sessions in any ADK dialect (default: those of a running Recado)')
  .option('--since <time>', 'only turns from an ISO 8601 time on, or from so long ago: 30m, 2h, 7d')
  .option('--failed', 'only turns that ended in the fallback reply')
  .option('--thumbs-down', 'only turns that a user rated down')
  .option('--limit <turns>', 'pay for no more turns than this, the latest', upTo(1_000_000), 500)
  .option('--concurrency <turns>', 'how many to play at once', upTo(100), 1)
  .option('--app <name>', 'the app to play against (default: the one that each session names)')
  .option('--settings <file>', 'of an app that was made from a template: settings to try, as JSON')
  .option(
    '--app-version <number>',
    'of such an app: a stored version to try (default: the live one)',
    upTo(2 ** 31 - 1),
  )
  .option('--run-hooks', "run the config's hooks, in place of their recorded verdicts")
  .option('--json', 'print the report as JSON')
  .option('--report <file>', 'also write it as a page, to open in a browser')
  .option('--encoding <name>', 'of files that are not UTF-8 or UTF-16, such as windows-1252')
  .action(async (files, options) => (await import('./commands/eval.ts')).evaluate(files, options));

dataCommands(recado);
operationCommands(recado);

try {
  await recado.parseAsync();
} catch (error) {
  const hint = error instanceof Error && 'status' in error && error.status === 401 ? WHERE_THE_KEY_IS : '';
  const line = `recado: ${oneLine(messageOf(error))}${hint}`;
  console.error(process.env.LOG_LEVEL === 'debug' ? error : line);
  process.exit(1);
}
