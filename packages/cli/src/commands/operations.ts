// The operator's commands. They use RECADO_ADMIN_KEY.
import { Role, SERVICES } from '@recado/contracts';
import { Argument, type Command, Option } from 'commander';
import { commandFactory } from './command.ts';

export function operationCommands(recado: Command): void {
  const command = commandFactory(recado);

  command(
    'replay',
    'Send a service the stored records of its work again. That restores what is missing, and repeats no turn.',
    'recado replay memory --since 2h --dry-run',
  )
    .addArgument(new Argument('<service>').choices(SERVICES))
    .option('--all', 'every record that is still kept')
    .option('--since <time>', 'from an ISO 8601 time, or from so long ago: 90s, 30m, 2h, 7d')
    .option('--session <id>', "one session's records")
    .option('--app <app>', "that session's app")
    .option('--user <id>', "that session's user, needed if several have a session with its id")
    .option('--dry-run', 'only count them')
    .action(async (service, options) => (await import('./replay.ts')).replay(service, options));

  command(
    'retry',
    'Answer failed messages again, except where their session has had an answer since.',
    'recado retry --since 2h --dry-run',
  )
    .requiredOption('--since <time>', 'accepted from an ISO 8601 time on, or from so long ago: 30m, 2h, 7d')
    .option('--dry-run', 'only list them')
    .action(async (options) => (await import('./retry.ts')).retry(options));

  command(
    'invite',
    'Add a person to the staff, and print a link that signs them in. Inviting them again ends their earlier link.',
    'recado invite "Ana Souza" --role staff --app hotel',
  )
    .argument('<name>')
    .addOption(new Option('--role <role>', 'what they may open').choices(Role.options).default('staff'))
    .option('--app <name>', 'an app that they work in; repeat it for more', (app, apps: string[] = []) => [
      ...apps,
      app,
    ])
    .option('--email <address>', 'lets them sign in through OIDC')
    .option('--id <id>', 'tells apart people with one name (default: the name)')
    .option('--dashboard <url>', "the dashboard's address, if a proxy gives it another")
    .action(async (name, options) => (await import('./invite.ts')).invite(name, options));

  const deadLetters = commandFactory(
    command(
      'dead-letters',
      'List the work that ran out of attempts, newest first.',
      'recado dead-letters',
    ).action(async () => (await import('./dead-letters.ts')).listDeadLetters()),
  );

  deadLetters('retry', 'Give dead letters a fresh set of attempts.', 'recado dead-letters retry --all')
    .argument('[id...]')
    .option('--all', 'every dead letter')
    .action(async (ids, options) =>
      (await import('./dead-letters.ts')).actOnDeadLetters('retry', ids, options),
    );

  deadLetters(
    'dismiss',
    'Give up on replies and events that were refused.',
    'recado dead-letters dismiss --all',
  )
    .argument('[id...]')
    .option('--all', 'every such reply and event')
    .action(async (ids, options) =>
      (await import('./dead-letters.ts')).actOnDeadLetters('dismiss', ids, options),
    );
}
