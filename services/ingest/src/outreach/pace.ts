// Starts the messages of the outreaches that are due, a few at a time. Each of an app's channels has one lane, so all its
// outreaches share the channel's limits, whichever copy runs the job.
import { decodeJson, keyOf, type Template } from '@recado/contracts';
import {
  appPart,
  type PeriodicJob,
  RetryLater,
  type ServiceContext,
  type Sql,
  sql,
  type Transaction,
} from '@recado/platform';
import { DAY_MS } from '@recado/text';
import { endUnstarted } from './progress.ts';
import { EXPIRED, type Recipient } from './recipients.ts';

export interface SendingLimits {
  /** What the channel takes from one app, live replies included. */
  perSecond: number;
  /** How many people the business may write to first, in any 24 hours. */
  perDay?: number;
}

export interface DueRecipient extends Recipient {
  key: string;
  outreach: Outreach;
}

interface Outreach {
  key: string;
  app: string;
  id: string;
  channel: string;
  template?: Template;
  text: string;
  expiresAt: number;
}

interface Parts {
  /** Gives nothing if the config no longer has the channel. */
  limitsOf(app: string, channel: string): Promise<SendingLimits> | undefined;
  start(tx: Transaction, recipient: DueRecipient): Promise<void>;
}

/** The rest of a channel's rate is left for what users write, and for the replies to it. */
const SHARE = 0.5;
const TICK_MS = 500;
/** So many refusals are not the recipients' fault, as with an expired token, and the rest would be refused too. */
const DEAD_LETTERS_BEFORE_PAUSE = 100;
const PAUSE_MS = 5_000;
/** A message that is pending after this long, as behind a long turn, no longer holds others back unless the channel is away. */
const STUCK_MS = 60_000;
const MAX_STUCK_SECONDS = 10;

export const outreachLane = (app: string, channel: string): string => keyOf('outreach lane', app, channel);

export function outreachJob(context: ServiceContext, parts: Parts): PeriodicJob {
  const { db, outages, store } = context;

  /** Starts nothing twice, even beside a worker that has lost its lease. */
  const start = (recipient: DueRecipient, owner: string): Promise<void> =>
    store.inBatch(owner, async (tx) => {
      await store.generations.holdOne(tx, owner);
      const isTaken = await tx.run(sql`
        update ingest_recipients set started_at = ${Date.now()}, used_at = ${Date.now()}
        where key = ${recipient.key} and status = 'pending' and started_at is null`);
      if (isTaken) await parts.start(tx, recipient);
    });

  async function pause({ key, app, id }: Outreach, reason: string): Promise<void> {
    await db.run(
      sql`update ingest_outreaches set next_at = ${Date.now() + PAUSE_MS}, waits_for = ${reason} where key = ${key} and next_at is not null`,
    );
    await outages.report('channel', `The outreach "${id}" of ${appPart(app)} had to wait for ${reason}`);
  }

  /** Gives the outreach its part of the tick's room. */
  async function serve(outreach: Outreach, room: number): Promise<void> {
    const { key } = outreach;
    const rows = await db.all<{ key: string; owner: string; recipient: string }>(sql`
      select key, owner, recipient from ingest_recipients
      where outreach = ${key} and status = 'pending' and started_at is null order by place limit ${room + 1}`);
    await Promise.all(
      rows
        .slice(0, room)
        .map((row) =>
          start({ ...(decodeJson(row.recipient) as Recipient), key: row.key, outreach }, row.owner),
        ),
    );
    const nextAt = rows.length > room ? Date.now() : null;
    await db.run(
      sql`update ingest_outreaches set next_at = ${nextAt}, waits_for = null where key = ${key} and next_at is not null`,
    );
  }

  return {
    async find(polling, notYetFound) {
      const rows = await polling.all<{ app: string; lane: string }>(sql`
        select distinct app, lane from ingest_outreaches where next_at <= ${Date.now()} and ${notYetFound(sql`ingest_outreaches.lane`)}`);
      return rows.map((row) => ({ ...row, owner: row.lane }));
    },

    async run(task) {
      const { app = '', lane } = task.data;
      const startedAt = Date.now();
      await outages.awaitConfig(appPart(app), task);
      await db.transaction((tx) => expire(tx, lane));
      const due = await findDue(db, lane);
      const channel = due[0]?.channel;
      if (!channel) return;

      const limits = await parts.limitsOf(app, channel);
      const room = limits && (await findRoom(db, lane, limits));
      const refused = await findRefused(context, app);
      let left = room?.now ?? 0;
      const serving = due.map((outreach, at) => {
        if (!room) return pause(outreach, `the ${channel} channel, which the config lacks`);
        if (room.today <= 0)
          return pause(outreach, `the channel's limit of ${limits?.perDay} people in 24 hours`);
        if (refused.includes(outreach.id))
          return pause(outreach, 'its dead letters to be retried or dismissed');
        const share = Math.ceil(left / (due.length - at));
        left -= share;
        return share > 0 ? serve(outreach, share) : undefined;
      });
      await Promise.all(serving);
      throw new RetryLater('An outreach keeps to its pace', Math.max(0, startedAt + TICK_MS - Date.now()));
    },
  };
}

async function expire(tx: Sql, lane: string): Promise<void> {
  const expired = await tx.all<{ key: string }>(sql`
    update ingest_outreaches set next_at = null, waits_for = null
    where lane = ${lane} and next_at is not null and expires_at <= ${Date.now()} returning key`);
  for (const { key } of expired) await endUnstarted(tx, key, EXPIRED);
}

/** The one that has waited longest first, so that a single reminder does not wait for a whole campaign. */
async function findDue(db: Sql, lane: string): Promise<Outreach[]> {
  const rows = await db.all<Omit<Outreach, 'template'> & { template: string | null }>(sql`
    select key, app, id, channel, template, text, expires_at from ingest_outreaches
    where lane = ${lane} and next_at <= ${Date.now()} order by next_at, key limit 250`);
  return rows.map(({ template, text, ...row }) => ({
    ...row,
    template: template ? (decodeJson(template) as Template) : undefined,
    text: decodeJson(text) as string,
  }));
}

/** At most a second's messages are on their way at once, so a busy Recado or a slow channel slows the outreach first. */
async function findRoom(
  db: Sql,
  lane: string,
  { perSecond, perDay }: SendingLimits,
): Promise<{ now: number; today: number }> {
  const [now, rate] = [Date.now(), Math.max(2, perSecond * SHARE)];
  const started = sql`from ingest_recipients where lane = ${lane} and started_at is not null`;
  const { recent, all, today } = await db.one<{ recent: number; all: number; today: number }>(sql`
    select count(*) filter (where started_at > ${now - STUCK_MS}) as recent, count(*) as all,
      ${perDay ? sql`(select count(*) ${started} and started_at > ${now - DAY_MS} and status in ('pending', 'sent', 'delivered', 'read'))` : sql`0`} as today
    ${started} and status = 'pending' and detail is null`);
  const leftToday = (perDay ?? Number.POSITIVE_INFINITY) - today;
  const room = Math.min((rate * TICK_MS) / 1000, rate - recent, rate * MAX_STUCK_SECONDS - all, leftToday);
  return { now: Math.max(0, Math.floor(room)), today: leftToday };
}

/** The ids of the app's outreaches that have too many dead letters. */
async function findRefused({ db, store }: ServiceContext, app: string): Promise<string[]> {
  const rows = await db.all<{ id: string }>(sql`
    select subject::jsonb ->> 'messageId' as id from ${store.inbox.unfinished}
    where type = 'reply.due' and state = 'dead' and subject::jsonb ->> 'app' = ${app}
    group by 1 having count(*) >= ${DEAD_LETTERS_BEFORE_PAUSE}`);
  return rows.map(({ id }) => id);
}
