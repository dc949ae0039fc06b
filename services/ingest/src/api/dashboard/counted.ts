// Finds the sessions behind a report's deliveries and feedback. Both count on the day and the channel of their message.
import { type Answer, API_CHANNEL, type Ask, FIRST_VERSION } from '@recado/contracts';
import { type Sql, type Statement, sql } from '@recado/platform';

type Filter = Ask<'messages.counted'>;

/** A report's `sent` includes what was then delivered or read, and its `delivered` what was then read. */
const REACHED = ['sent', 'delivered', 'read'];

function hasFigure({ figure, name }: Filter): Statement {
  if (figure === 'feedback') return name ? sql`score = ${name === 'up' ? 1 : -1}` : sql`score is not null`;
  if (!name) return sql`delivery <> 'pending'`;
  return sql`delivery = any(${REACHED.includes(name) ? REACHED.slice(REACHED.indexOf(name)) : [name]})`;
}

/** As text, since an address may hold what `json` refuses to read. */
const isOnChannel = (channel: string): Statement =>
  channel === API_CHANNEL
    ? sql`reply_to is null`
    : sql`strpos(reply_to, ${`"channel":${JSON.stringify(channel)}`}) > 0`;

export function findCounted(db: Sql, filter: Filter): Promise<Answer<'messages.counted'>> {
  const { app, channel, version, startMs, endMs, cursor, limit } = filter;
  const [time, key] = cursor?.split(':') ?? [];
  const isCounted = sql`${hasFigure(filter)} and received_at >= ${startMs} and received_at < ${endMs}
    ${channel ? sql`and ${isOnChannel(channel)}` : sql``}
    ${version ? sql`and coalesce(app_version, ${FIRST_VERSION}) = ${version}::bigint` : sql``}`;
  // `offset 0` keeps this a look-up for each row, so that the scan ends with the page.
  return db.all(sql`
    select session as key, received_at as at from ingest_messages as message
    where app = ${app} and ${isCounted} ${cursor ? sql`and (received_at, session) < (${Number(time)}, ${key})` : sql``}
      and not exists (
        select 1 from ingest_messages where session = message.session and seq > message.seq and ${isCounted} offset 0)
    order by received_at desc, session desc limit ${limit}`);
}
