import type { Command } from 'commander';
import { APP_OPTION, commandFactory } from './command.ts';

export function dataCommands(recado: Command): void {
  const command = commandFactory(recado);

  command(
    'import',
    "Add ADK sessions to a user's memory.",
    'recado import --user ana session.json older.jsonl',
  )
    .argument('<file...>', 'sessions in any ADK dialect, JSON Lines, or an export')
    .option('--app <name>', 'the app (default: the one that the file names, or the first in the config)')
    .option('--user <id>', 'the user (default: the one that the file names)')
    .option('--encoding <name>', 'of files that are not UTF-8 or UTF-16, such as windows-1252')
    .action(async (files, options) => (await import('./import.ts')).importFiles(files, options));

  command('export', 'Print every session of a user, as JSON.', 'recado export --user ana > ana.json')
    .option(...APP_OPTION)
    .requiredOption('--user <id>', 'the user')
    .action(async (options) => (await import('./export.ts')).exportUser(options));

  command(
    'reindex',
    'Index agent_memories again, rows that other software wrote included.',
    'RECADO_ADMIN_KEY=your-admin-key recado reindex',
  ).action(async () => (await import('./reindex.ts')).reindex());

  command(
    'outreach',
    'Write first to the people in a spreadsheet, with no model call.',
    'recado outreach recall.csv --template recall --language en --text "Time for a check-up, {{name}}?" --dry-run',
  )
    .argument('<file>', 'CSV with a column such as "phone", and one for each placeholder')
    .requiredOption('--text <words>', "the words as they are sent, with a column's name in {{ }}")
    .option('--template <name>', 'the approved template of WhatsApp that has these words')
    .option('--language <code>', "the template's, such as pt_BR")
    .option('--channel <name>', "one of the app's channels", 'whatsapp')
    .option(...APP_OPTION)
    .option('--id <id>', "the outreach's id (default: the file's name)")
    .option('--at <time>', 'an ISO 8601 time with its offset (default: now)')
    .option('--expires-at <time>', 'nothing is sent after this (default: a day after it is due)')
    .option('--country <code>', "of the numbers that lack their country's code, such as BR")
    .option('--encoding <name>', 'of a file that is not UTF-8 or UTF-16 (default: windows-1252)')
    .option('--dry-run', 'only check the file, and show the first messages')
    .action(async (file, options) => (await import('./outreach.ts')).outreach(file, options));

  const knowledge = commandFactory(
    command('knowledge', "Change an app's knowledge base.", 'recado knowledge add faq.csv'),
  );

  knowledge(
    'add',
    'Add files and folders. A file that was added before is replaced.',
    'recado knowledge add --app shop faq.csv returns.pdf policies/',
  )
    .argument(
      '<file...>',
      'PDF, Word, HTML, Markdown, text, JSON, CSV with questions and answers, or a folder',
    )
    .option(...APP_OPTION)
    .option('--name <name>', 'what to call the file or folder in the knowledge base (default: its own name)')
    .option('--encoding <name>', 'of files that are not UTF-8 or UTF-16 (default: windows-1252)')
    .action(async (files, options) => (await import('./knowledge.ts')).addKnowledge(files, options));

  knowledge('remove', 'Remove files that were added.', 'recado knowledge remove faq.csv')
    .argument('<name...>', 'as it was added; that of a folder ends in "/"')
    .option(...APP_OPTION)
    .action(async (names, options) => (await import('./knowledge.ts')).removeKnowledge(names, options));
}
