// `npm run bench`. docs/performance.md has the method.
import { Command, Option } from 'commander';
import { action, count, multiples, range } from './command.ts';
import { apps } from './modes/apps.ts';
import { arrivals } from './modes/arrivals.ts';
import { BURSTS, burst } from './modes/burst.ts';
import { compare, SYSTEMS } from './modes/compare.ts';
import { idle, soak } from './modes/footprint.ts';
import { history } from './modes/history.ts';
import { inbox } from './modes/inbox.ts';
import { outreach } from './modes/outreach.ts';
import { overload } from './modes/overload.ts';
import { report } from './modes/report.ts';
import { stored } from './modes/stored.ts';
import { streams } from './modes/streams.ts';
import { COMPOSITIONS } from './recado.ts';

const program = new Command('npm run bench --');

const underLoad = (name: string): Command =>
  program
    .command(name)
    .option('--at-once <n>', 'turns in progress', count, 32)
    .option('--sessions <n>', 'new sessions in a round', count, 64)
    .option('--turns <n>', 'turns of each session', count, 8);

const inRounds = (command: Command): Command =>
  command
    .option('--warm-up <n>', 'rounds that do not count', count, 2)
    .option('--rounds <n>', 'rounds that count', count, 5);

const composed = (name: string, composition: string): Command =>
  program
    .command(name)
    .addOption(
      new Option('--composition <name>', '`serve all` on one Postgres, or a process for each service')
        .choices(Object.keys(COMPOSITIONS))
        .default(composition),
    )
    .option('--heap-mb <n>', "a cap on each process's heap", count);

inRounds(program.command('compare', { isDefault: true }))
  .description('Recado beside its peers; recado is separate workers, and recado-all is `serve all`')
  .option('--at-once <n>', 'turns in progress', count, 32)
  .option('--sessions <n>', 'new sessions in a round', count, 160)
  .addOption(
    new Option('--turns <n>', 'turns of each session, or a range')
      .argParser(range)
      .default(range('1-5'), '1-5'),
  )
  .option('--seed <n>', "chooses the sessions' lengths and the random words", count, 1)
  .option('--alone <n>', 'sessions that are played one turn at a time', count, 40)
  .addOption(new Option('--only <systems...>', 'which to run').choices(SYSTEMS).default(SYSTEMS))
  .option('--postgres-ms <n>', 'how far away Postgres is, each way', count)
  .action(action(compare));

composed('arrivals', 'workers')
  .description('turns that start at a steady rate, with a model as slow as a real one')
  .option('--per-second <n>', 'new turns', count, 60)
  .option('--model-ms <n>', 'how long a model call takes; a turn has two', count, 5_000)
  .option('--seconds <n>', 'for how long', count, 60)
  .option('--cold', 'measure newly started processes, with no warm-up')
  .action(action(arrivals));

composed('burst', 'all')
  .description('many turns at once, while two live users keep chatting')
  .addOption(
    new Option('--of <kind>', 'triggers that fall due, triggers that are posted, or messages')
      .choices(BURSTS)
      .default('due'),
  )
  .option('--size <n>', 'how many, each for a user of its own', count, 3_000)
  .option('--model-ms <n>', 'how long a model call takes; a turn has two', count, 500)
  .option('--calm-seconds <n>', 'how long the live users chat before the burst', count, 10)
  .option('--concurrency <n>', 'AGENT_CONCURRENCY, which is otherwise left unset', count)
  .action(action(burst));

composed('outreach', 'all')
  .description('an outreach on WhatsApp, while four live users of the same number keep chatting')
  .option('--size <n>', 'recipients', count, 100_000)
  .option('--messages-per-second <n>', "the number's limit, of which an outreach takes half", count, 80)
  .option('--model-ms <n>', 'how long a model call takes; a turn has two', count, 500)
  .option('--calm-seconds <n>', 'how long the live users chat before it', count, 30)
  .option('--seconds <n>', 'stop it after this long, in place of waiting for its end', count)
  .action(action(outreach));

program
  .command('overload')
  .description('answered against offered turns a second, from half the capacity to ten times it')
  .addOption(
    new Option('--only <compositions...>', 'which to run')
      .choices(Object.keys(COMPOSITIONS))
      .default(Object.keys(COMPOSITIONS)),
  )
  .option('--times <list>', 'the multiples of the capacity', multiples, [0.5, 1, 2, 5, 10])
  .option('--seconds <n>', 'for how long each is offered', count, 6)
  .option('--model-ms <n>', 'how long a model call takes; a turn has two', count, 500)
  .option('--heap-mb <n>', "a cap on each process's heap", count, 512)
  .option('--capacity <n>', 'turns a second, in place of measuring it', count)
  .option('--svg <file>', 'where to write the picture', 'docs/overload.svg')
  .action(action(overload));

program
  .command('streams')
  .description('CPU with many streams open, and nothing to send')
  .option('--streams <n>', 'how many', count, 3_000)
  .option('--seconds <n>', 'for how long', count, 60)
  .action(action(streams));

program
  .command('history')
  .description('a turn in a long session, against one in a session a tenth as long, and in a new one')
  .option('--events <n>', 'in the long session', count, 10_000)
  .option('--tokens <n>', 'the budget for history, which both sessions must fill', count, 32_000)
  .option('--turns <n>', 'timed in each session', count, 40)
  .action(action(history));

program
  .command('inbox')
  .description("how long the dashboard's inbox takes to open, in Chromium")
  .option('--messages <n>', 'how many are stored', count, 200_000)
  .option('--handoffs <n>', 'how many users wait for a person', count, 1_000)
  .option('--opens <n>', 'how many times it is timed', count, 20)
  .action(action(inbox));

program
  .command('apps')
  .description('thousands of stored apps beside one: the start, the cost at rest, and the cost of a turn')
  .option('--apps <n>', 'how many are stored', count, 5_000)
  .option('--busy <n>', 'over how many of them the turns are spread', count, 100)
  .option('--idle-seconds <n>', 'how long both are watched at rest', count, 20)
  .option('--at-once <n>', 'turns in progress', count, 32)
  .option('--sessions <n>', 'new sessions in a round', count, 50)
  .option('--turns <n>', 'turns of each session', count, 4)
  .option('--warm-up <n>', 'rounds that do not count', count, 6)
  .option('--rounds <n>', 'rounds that count', count, 30)
  .action(action(apps));

composed('report', 'all')
  .description('how long the report of a year takes')
  .option('--turns <n>', 'in the year', count, 1_000_000)
  .option('--reads <n>', 'how many times it is timed, after the first', count, 40)
  .action(action(report));

inRounds(underLoad('stored'))
  .description('throughput with many messages stored')
  .option('--messages <n>', 'how many', count, 100_000)
  .action(action(stored));

underLoad('soak')
  .description("each service's memory under full load")
  .option('--seconds <n>', 'for how long', count, 600)
  .action(action(soak));

composed('idle', 'workers')
  .description('CPU, memory, transactions and connections with nothing to do')
  .option('--after <n>', 'seconds of quiet first, in which V8 compacts its heap', count, 60)
  .option('--seconds <n>', 'for how long', count, 60)
  .action(action(idle));

await program.parseAsync();
