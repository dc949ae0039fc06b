import type { Stack } from '@recado/platform';
import pg from 'pg';
import { startModel } from '../children.ts';
import { alternate, printTable, ratio, spread } from '../figures.ts';
import type { Shape } from '../load.ts';
import { play, Recado } from '../recado.ts';

/** The columns that hold a hash or a UUID. A copy hashes each again, so that its rows still refer to each other. */
const KEYS = ['key', 'id', 'owner', 'session', 'lane', 'scope'];

/** A UUID keeps its start, which is its time. */
const rekeyed = (column: string): string => `
  case when ${column} like '%-%' then left(${column}, 24) || left(md5(${column} || nth), 12)
  else md5(${column} || nth) end`;

/** Throughput with many messages stored, against a Recado that holds only those of the benchmark. */
export async function stored(
  stack: Stack,
  options: Shape & { messages: number; rounds: number; warmUp: number },
): Promise<void> {
  const model = await startModel(stack);
  const [empty, full] = [await Recado.start(stack, model), await Recado.start(stack, model)];
  await alternate([empty, full], options.warmUp, (recado) => play(recado, options));

  const played = options.warmUp * options.sessions * options.turns;
  const copies = Math.ceil(options.messages / played) - 1;
  const { INGEST_DATABASE_URL, AGENT_DATABASE_URL } = full.settings;
  for (const url of [INGEST_DATABASE_URL, AGENT_DATABASE_URL]) await copyRows(url, copies);

  const [base = [], rates = []] = await alternate(
    [empty, full],
    options.rounds,
    async (recado) => (await play(recado, options)).turnsPerSecond,
  );
  printTable([
    ['Stored messages', 'Turns/s', 'Ratio'],
    [`${played}`, spread(base), ratio(base, base)],
    [`${played * (copies + 1)}`, spread(rates), ratio(rates, base)],
  ]);
}

/**
 * Copies every row that belongs to a user: messages, sessions, events, and the inbox and outbox kept for replay.
 * The audit trail is left out, since no turn reads it. `only` is a pattern for the tables' names.
 */
export async function copyRows(url: string | undefined, copies: number, only = ''): Promise<void> {
  const client = new pg.Client(url);
  await client.connect();
  try {
    // In the order of their creation, which puts a table after those that it refers to.
    const { rows: tables } = await client.query<{ name: string; columns: string[] }>(`
      select table_name as name, array_agg(column_name::text) as columns from information_schema.columns
      where table_schema = 'public' and is_identity = 'NO' and table_name not like 'ingest_audit%'
      group by table_name having bool_or(column_name in ('owner', 'session'))
      order by table_name::text::regclass::oid`);
    for (const { name, columns } of tables.filter(({ name }) => name.match(only))) {
      const values = columns.map((column) => (KEYS.includes(column) ? rekeyed(column) : column));
      const { rowCount } = await client.query(
        `insert into ${name} (${columns}) select ${values} from generate_series(1, ${copies}) as nth, ${name}`,
      );
      // Over the time that so many messages take, Postgres would have done this by itself.
      await client.query(`vacuum analyze ${name}`);
      console.log(`${name}: ${rowCount} rows added`);
    }
  } finally {
    await client.end();
  }
}
