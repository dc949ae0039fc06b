// The last hour's messages, and what one session has cost. Each query reads one range of an index of `ingest_messages`.
import { type Answer, type Minute, type SessionIds, type Spending, sessionKey } from '@recado/contracts';
import { type Sql, sql } from '@recado/platform';

const FEEDBACK_SHOWN = 1_000;

export const perMinute = (db: Sql, since: number): Promise<Minute[]> =>
  db.all(sql`
    select received_at / 60000 * 60000 as start, count(*) as messages,
      count(*) filter (where status = 'answered' and error is null) as answered,
      count(*) filter (where outcome is null) as pending,
      count(*) filter (where status = 'failed' or error is not null) as failed
    from ingest_messages where received_at >= ${since} group by 1 order by 1`);

export async function ofSession(db: Sql, ids: SessionIds): Promise<Answer<'messages.ofSession'>> {
  const messages = sql`ingest_messages where session = ${sessionKey(ids)}`;
  const [spending, rated] = await Promise.all([
    db.one<Spending>(sql`
      select count(*) as messages, coalesce(sum(input_tokens), 0)::bigint as input_tokens,
        coalesce(sum(output_tokens), 0)::bigint as output_tokens, coalesce(sum(cached_tokens), 0)::bigint as cached_tokens,
        coalesce(sum(cost), 0) as cost, count(*) filter (where cost is null and input_tokens > 0) as unpriced,
        count(*) filter (where score = 1) as liked, count(*) filter (where score = -1) as disliked
      from ${messages}`),
    db.all<{ feedback: string }>(
      sql`select feedback from ${messages} and score is not null order by seq desc limit ${FEEDBACK_SHOWN}`,
    ),
  ]);
  return { ...spending, feedback: rated.map(({ feedback }) => JSON.parse(feedback)) };
}
