// Which figures of a report each session was counted in. Unlike the counts, these rows go with their session.
import { type Answer, type Ask, FIRST_VERSION, type Measurement } from '@recado/contracts';
import { columnTypes, createTable, type Sql, type Statement, sql, type Transaction } from '@recado/platform';
import { figureLabel, figuresIn } from '../events/figures.ts';

export function createCountedTable(db: Sql): Promise<void> {
  const { key, id } = columnTypes(db);
  return createTable(
    db,
    'agent_counted',
    `session ${key} not null references agent_sessions on delete cascade,
    at bigint not null, -- this and the next four are the measurement's
    id ${key} not null,
    app ${id} not null,
    version int not null,
    channel ${id},
    figures text[] not null,
    primary key (session, at, id)`,
    { by_time: 'app, at' },
  );
}

/** A statement, so that a turn can make it a part of the one that logs its last event. */
export function insertCounted(session: string, measurements: Measurement[]): Statement {
  const rows = measurements.map(({ counts, version = FIRST_VERSION, ...measurement }) => ({
    ...measurement,
    version,
    figures: figuresIn(counts),
  }));
  return sql`
    insert into agent_counted (session, at, id, app, version, channel, figures)
    select ${session}::text, * from json_to_recordset(${JSON.stringify(rows)}::text::json)
      as measured (at bigint, id text, app text, version int, channel text, figures text[])
    where figures <> '{}' on conflict do nothing`;
}

export function measureSession(tx: Transaction, session: string, measurement: Measurement): Promise<void> {
  tx.measure(measurement);
  return tx.write(insertCounted(session, [measurement]));
}

export function findCounted(db: Sql, filter: Ask<'session.counted'>): Promise<Answer<'session.counted'>> {
  const { app, figure, name, channel, version, startMs, endMs, cursor, limit } = filter;
  const [time, key] = cursor?.split(':') ?? [];
  const isCounted = sql`${figureLabel(figure, name)} = any(figures) and at < ${endMs}
    ${channel ? sql`and channel = ${channel}` : sql``} ${version ? sql`and version = ${version}::bigint` : sql``}`;
  // `offset 0` keeps this a look-up for each row, so that the scan ends with the page.
  return db.all(sql`
    select session as key, at from agent_counted as counted
    where app = ${app} and at >= ${startMs} and ${isCounted}
      ${cursor ? sql`and (at, session) < (${Number(time)}, ${key})` : sql``}
      and not exists (
        select 1 from agent_counted
        where session = counted.session and (at, id) > (counted.at, counted.id) and ${isCounted} offset 0)
    order by at desc, session desc limit ${limit}`);
}
