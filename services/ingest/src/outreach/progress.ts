// Reads an outreach's progress, and stops it.
import {
  type Delivery,
  decodeJson,
  keyOf,
  type OutreachProgress,
  type OutreachRecipient,
  Refusal,
} from '@recado/contracts';
import { type Sql, type Statement, sql } from '@recado/platform';
import { type Recipient, STOPPED } from './recipients.ts';

export const outreachKey = (app: string, id: string): string => keyOf('outreach', app, id);

const countOf = (...statuses: Delivery['status'][]): Statement =>
  sql`count(*) filter (where status = any(${statuses}))`;

type Row = Omit<OutreachProgress, 'at' | 'expiresAt' | 'waitsFor'> & {
  app: string;
  at: number;
  expiresAt: number;
  waitsFor: string | null;
};

/** The newest first. */
async function findOutreaches(
  db: Sql,
  which: Statement,
  limit: number,
): Promise<(OutreachProgress & { app: string })[]> {
  const rows = await db.all<Row>(sql`
    select app, id, channel, due_at as at, expires_at, is_stopped as stopped, waits_for, counts.*
    from (select * from ingest_outreaches where ${which} order by created_at desc, key limit ${limit}) as found
    cross join lateral (
      select count(*) as total, ${countOf('pending')} as pending, ${countOf('sent', 'delivered', 'read')} as sent,
        ${countOf('delivered', 'read')} as delivered, ${countOf('read')} as read, ${countOf('failed')} as failed,
        ${countOf('suppressed')} as suppressed, ${countOf('expired')} as expired, count(*) filter (where has_replied) as replied
      from ingest_recipients where outreach = found.key) as counts
    order by created_at desc, key`);
  return rows.map(({ at, expiresAt, waitsFor, ...row }) => ({
    ...row,
    at: new Date(at).toISOString(),
    expiresAt: new Date(expiresAt).toISOString(),
    waitsFor: waitsFor ?? undefined,
  }));
}

/** Of these apps, or of all. */
export const listOutreaches = (
  db: Sql,
  apps: string[] | undefined,
  limit: number,
): Promise<(OutreachProgress & { app: string })[]> =>
  findOutreaches(db, apps ? sql`app = any(${apps})` : sql`true`, limit);

export async function readOutreach(db: Sql, app: string, id: string): Promise<OutreachProgress> {
  const [{ app: _app, ...progress } = notFound()] = await findOutreaches(
    db,
    sql`key = ${outreachKey(app, id)}`,
    1,
  );
  return progress;
}

function notFound(): never {
  throw new Refusal('not-found', 'This app has no outreach with this id.');
}

export async function listRecipients(
  db: Sql,
  app: string,
  id: string,
  { status, after = 0, limit }: { status?: Delivery['status']; after?: number; limit: number },
): Promise<OutreachRecipient[]> {
  const key = outreachKey(app, id);
  if (!(await db.first(sql`select 1 from ingest_outreaches where key = ${key}`))) notFound();
  const rows = await db.all<
    Omit<OutreachRecipient, 'detail'> & { recipient: string | null; detail: string | null }
  >(sql`
    select place, recipient, status, detail, has_replied as replied from ingest_recipients
    where outreach = ${key} and place > ${after} ${status ? sql`and status = ${status}` : sql``} order by place limit ${limit}`);
  return rows.map(({ recipient, detail, ...row }) => ({
    ...row,
    to: recipient ? (decodeJson(recipient) as Recipient).to : undefined,
    detail: detail ?? undefined,
  }));
}

/** Ends those of an outreach's recipients whose message has not been started. */
export const endUnstarted = (tx: Sql, key: string, { status, detail }: Delivery): Promise<void> =>
  tx.write(sql`
    update ingest_recipients set status = ${status}, detail = ${detail ?? null}
    where outreach = ${key} and status = 'pending' and started_at is null`);

/** A message that has been started asks, just before it is sent, whether its outreach was stopped. */
export async function stopOutreach(tx: Sql, app: string, id: string): Promise<void> {
  const key = outreachKey(app, id);
  if (
    !(await tx.run(
      sql`update ingest_outreaches set is_stopped = true, next_at = null, waits_for = null where key = ${key}`,
    ))
  )
    notFound();
  await endUnstarted(tx, key, STOPPED);
}
