// Finds sessions whose user has had no real answer. Partial indexes keep answered messages from being read.
import {
  type Answer,
  type Answering,
  type Ask,
  type Lack,
  Outcome,
  replyLane,
  SessionIds,
  sessionKey,
  subjectOf,
} from '@recado/contracts';
import { type ServiceContext, type Statement, sql } from '@recado/platform';
import { IS_OPEN } from '../../handoffs/store.ts';
import { ANSWERS_NOTHING } from '../../inputs/retries.ts';

/** A reply that is still unsent after this long counts as undelivered, even if it has not failed. */
const HELD_UP_MS = 30_000;

const undeliveredReplies = ({ store }: ServiceContext): Statement => sql`
  select owner, session, lane, id, received_at, coalesce(left(error, 300), 'It is still in the queue.') as error
  from ${store.inbox.unfinished}
  where type = 'reply.due' and (error is not null or received_at < ${Date.now() - HELD_UP_MS})`;

/** Leaves out merged messages, whose outcome is that of the turn they joined. */
const IS_OWN = sql`status is distinct from 'merged'`;

const ENDINGS = {
  failed: sql`status = 'failed'`,
  fallback: sql`status = 'answered' and error is not null`,
  cancelled: sql`status = 'cancelled'`,
};

/** One row for each session, with its key as `lane`. `key` is the message's key, or for `undelivered` the id of the reply's fact. */
function sessionsThatLack(context: ServiceContext, lack: Lack, since: number): Statement {
  const columns = (lane: string): Statement =>
    sql`${sql.lit(lack)}::text as lack, ${sql.id(lane)} as lane, received_at as since`;
  if (lack === 'waiting')
    return sql`
      select distinct on (session) ${columns('session')}, key, null::text as error,
        count(*) over (partition by session) as messages
      from ingest_messages where outcome is null order by session, seq`;
  if (lack === 'undelivered')
    return sql`
      select distinct on (lane) ${columns('lane')}, id as key, error, count(*) over (partition by lane) as messages
      from (
        select coalesce(sequence.session, lane) as lane, id, received_at, error from (${undeliveredReplies(context)}) as reply
        left join ingest_sequences as sequence on sequence.owner = reply.owner and session_id = reply.session) as reply
      order by lane, id`;
  if (lack === 'handed_off')
    return sql`
      select ${columns('session')}, session as key, null::text as error, 1::bigint as messages from (
        select session, waiting_since as received_at from ingest_handoffs where ${IS_OPEN} and waiting_since is not null) as handoff`;
  // `offset 0` keeps this a look-up for each row. Joined, it would read every message.
  return sql`
    select ${columns('session')}, key, error::text, 1::bigint as messages from ingest_messages as message
    where ${ENDINGS[lack]} and dismissed_at is null and received_at >= ${since} and not exists (
      select 1 from ingest_messages where session = message.session and seq > message.seq
        and ${IS_OWN} and not ${ANSWERS_NOTHING} offset 0)`;
}

/** A session counts once, under the first of these that it has. The other lacks exclude each other. */
const COUNTED_FIRST: Lack[] = ['handed_off', 'undelivered'];

function sessionsThatLackAny(context: ServiceContext, lacks: Lack[], since: number): Statement {
  const each = [...new Set([...COUNTED_FIRST, ...lacks])].map(
    (lack) => sql`(${sessionsThatLack(context, lack, since)})`,
  );
  return sql`
    select * from (
      select distinct on (lane) * from (${sql.join(each, ' union all ')}) as found
      order by lane, array_position(${COUNTED_FIRST}::text[], lack)) as once
    where lack = any(${lacks}::text[])`;
}

type Found = Answer<'unanswered.find'>;
type Row = Omit<Found['sessions'][number], keyof SessionIds> & { lane: string; subject: string | null };

export async function findLacking(
  context: ServiceContext,
  { lacks, error, since, cursor, limit }: Ask<'unanswered.find'>,
): Promise<Found> {
  const { db, store } = context;
  const all = sessionsThatLackAny(context, lacks, since);
  const [time, lane] = cursor?.split(':') ?? [];
  const conditions = [
    sql`true`,
    error && sql`error = ${error}`,
    cursor && sql`(since, lane) > (${Number(time)}, ${lane})`,
  ].filter(Boolean);
  const [groups, rows] = await Promise.all([
    db.all<Found['groups'][number]>(sql`
      select lack, error, count(*) as count, min(since) as since from (${all}) as lacking
      group by lack, error order by count desc, error`),
    db.all<Row>(sql`
      select lack, lane, since, error, messages, coalesce(
        (select subject from ingest_messages where key = page.key),
        (select subject from ${store.inbox.unfinished} where id = page.key),
        (select json_build_object('app', app, 'user', user_id, 'session', session_id)::text
          from ingest_handoffs where session = page.key)) as subject
      from (
        select lack, lane, since, key, error, messages from (${all}) as lacking
        where ${sql.join(conditions, ' and ')} order by since, lane limit ${limit + 1}) as page
      order by since, lane`),
  ]);

  const last = rows.length > limit ? rows[limit - 1] : undefined;
  const sessions = rows.slice(0, limit).flatMap(({ lane, subject, ...row }) => {
    const ids = SessionIds.safeParse(subjectOf(subject ?? '')).data;
    return ids ? { ...ids, ...row } : [];
  });
  return { groups, sessions, next: last && `${last.since}:${last.lane}` };
}

/** A session's earlier failures are dismissed with its last, so that no retry of many messages takes them. */
export async function dismissLacking(
  context: ServiceContext,
  { lacks, error, since, only }: Ask<'unanswered.dismiss'>,
): Promise<number> {
  const conditions = [
    sql`true`,
    error && sql`error = ${error}`,
    only && sql`lane = ${sessionKey(only)} and since = ${only.since}`,
  ].filter(Boolean);
  const { count } = await context.db.transaction((tx) =>
    tx.one<{ count: number }>(sql`
      with dismissed as (
        update ingest_messages set dismissed_at = ${Date.now()}
        where dismissed_at is null and (${sql.join(Object.values(ENDINGS), ' or ')}) and session in (
          select lane from (${sessionsThatLackAny(context, lacks, since)}) as lacking where ${sql.join(conditions, ' and ')})
        returning session)
      select count(distinct session) as count from dismissed`),
  );
  return count;
}

export async function readAnswering(context: ServiceContext, sessions: SessionIds[]): Promise<Answering[]> {
  const rows = await context.db.all<{
    pending: number;
    status: string | null;
    code: string | null;
    undelivered: string | null;
  }>(sql`
    select status, last.error as code,
      (select count(*) from ingest_messages where session = asked.key and outcome is null) as pending,
      (select error from (${undeliveredReplies(context)}) as reply where lane = asked.replies order by id limit 1) as undelivered
    from unnest(${sessions.map(sessionKey)}::text[], ${sessions.map(replyLane)}::text[]) with ordinality as asked (key, replies, place)
    left join lateral (
      select status, error from ingest_messages where session = asked.key and ${IS_OWN} order by seq desc limit 1
    ) as last on true
    order by place`);
  return rows.map(({ pending, status, code, undelivered }) => ({
    pending,
    outcome: status
      ? { status: Outcome.shape.status.parse(status), error: code ? { code } : undefined }
      : undefined,
    undelivered: undelivered ?? undefined,
  }));
}
