// Lists the sessions that need a person: those that are handed off, and those with an approval for staff to decide.
import {
  type Answer,
  type Ask,
  type Case,
  type Delivery,
  decodeJson,
  isLost,
  type Wait,
} from '@recado/contracts';
import { type Sql, type Statement, sql } from '@recado/platform';
import { IS_OPEN } from '../../handoffs/store.ts';
import { isPendingApproval } from '../../waits/store.ts';

const REASON_CHARS = 300;

function allCases(apps: string[] | undefined): Statement {
  const inApps = apps ? sql`and app = any(${apps})` : sql``;
  return sql`
    select session, app, user_id, session_id, reason, assignee, approval, since, least(waiting_since, asked_at) as waiting_since
    from (select * from ingest_handoffs where ${IS_OPEN} ${inApps}) as handoff
    full join (
      select distinct on (session) session, app, user_id, session_id, key as approval, changed_at as asked_at
      from ingest_waits where ${isPendingApproval()} and approver = 'operator' ${inApps} order by session, changed_at
    ) as approval using (session, app, user_id, session_id)`;
}

type Row = Omit<Case, 'channel' | 'approval' | 'isUndelivered'> & {
  address: string | null;
  wait: string | null;
  delivery: Delivery['status'] | null;
};

export async function listCases(
  db: Sql,
  { apps, assignee, limit }: Ask<'inbox.list'>,
): Promise<Answer<'inbox.list'>> {
  const isListed = assignee === undefined ? sql`true` : sql`assignee = ${assignee}`;
  const order = sql`order by waiting_since, since desc, page.session`;
  const [counts, rows] = await Promise.all([
    db.one<{ listed: number; waiting: number }>(sql`
      select count(*) filter (where ${isListed}) as listed, count(waiting_since) as waiting from (${allCases(apps)}) as cases`),
    limit === 0
      ? []
      : db.all<Row>(sql`
        select app, user_id as user, session_id as session, left(reason, ${REASON_CHARS}) as reason, assignee, waiting_since,
          (select address from ingest_sequences where session = page.session) as address,
          (select delivery from ingest_messages where session = page.session order by seq desc limit 1) as delivery,
          (select wait from ingest_waits where key = page.approval) as wait
        from (select * from (${allCases(apps)}) as page where ${isListed} ${order} limit ${limit}) as page ${order}`),
  ]);
  return { ...counts, cases: rows.map(toCase) };
}

function toCase({ app, user, session, reason, assignee, waitingSince, address, wait, delivery }: Row): Case {
  const asked = wait ? (decodeJson(wait) as Wait) : undefined;
  return {
    app,
    user,
    session,
    channel: address ? JSON.parse(address).channel : undefined,
    reason: reason ?? undefined,
    assignee: assignee ?? undefined,
    approval: asked?.kind === 'approval' ? asked.call.name : undefined,
    waitingSince: waitingSince ?? undefined,
    isUndelivered: delivery !== null && isLost({ status: delivery }),
  };
}
