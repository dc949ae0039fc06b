// Starts the messages of the outreaches that are due, a few at a time. Each of an app's channels has one lane, so all its
// outreaches share the channel's limits, whichever copy runs the job.
import { decodeJson, keyOf, type Template } from '@recado/contracts';
import {
  appPart,
  type PeriodicJob,
  RetryLater,
  type ServiceContext,
  type Sql,
  type Statement,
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

interface Unstarted {
  key: string;
  place: number;
  owner: string;
  recipient: string;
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

const unstartedOf = ({ key }: Outreach): Statement =>
  sql`ingest_recipients where outreach = ${key} and status = 'pending' and started_at is null`;

export function outreachJob(context: ServiceContext, parts: Parts): PeriodicJob {
  const { db, outages, store } = context;
  const leftToday = dailyLimit(db);

  /**
   * Starts nothing twice, even beside a worker that has lost its lease. It skips a row that a stop has locked, since waiting
   * would hold up the live writes that share its batch. By its key, Postgres would look for the row through every unstarted one.
   */
  const start = (outreach: Outreach, { key, place, owner, recipient }: Unstarted): Promise<boolean> =>
    store.inBatch(owner, async (tx) => {
      await store.generations.lockOne(tx, owner);
      const isTaken = await tx.run(sql`
        update ingest_recipients set started_at = ${Date.now()}, used_at = ${Date.now()}
        where key = (select key from ${unstartedOf(outreach)} and place = ${place} for update skip locked)`);
      if (isTaken) await parts.start(tx, { ...(decodeJson(recipient) as Recipient), key, outreach });
      return isTaken > 0;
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
    const rows = await db.all<Unstarted>(
      sql`select key, place, owner, recipient from ${unstartedOf(outreach)} order by place limit ${room + 1}`,
    );
    const started = await Promise.all(rows.slice(0, room).map((row) => start(outreach, row)));
    const nextAt = started.filter(Boolean).length < rows.length ? Date.now() : null;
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
      const rate = Math.max(2, (limits?.perSecond ?? 0) * SHARE);
      const [room, today, refused] = await Promise.all([
        findRoom(db, lane, rate),
        leftToday(lane, rate, limits?.perDay),
        findRefused(context, app),
      ]);
      let left = Math.min(room, today);
      const serving = due.map((outreach, at) => {
        if (!limits) return pause(outreach, `the ${channel} channel, which the config lacks`);
        if (today <= 0) return pause(outreach, `the channel's limit of ${limits.perDay} people in 24 hours`);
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
async function findRoom(db: Sql, lane: string, rate: number): Promise<number> {
  const { recent, all } = await db.one<{ recent: number; all: number }>(sql`
    select count(*) filter (where started_at > ${Date.now() - STUCK_MS}) as recent, count(*) as all from ingest_recipients
    where lane = ${lane} and started_at is not null and status = 'pending' and detail is null`);
  return Math.max(
    0,
    Math.floor(Math.min((rate * TICK_MS) / 1000, rate - recent, rate * MAX_STUCK_SECONDS - all)),
  );
}

/**
 * Gives how many more people may be written to, at the least. A count reads a whole day's recipients, so it is repeated
 * only when the lane, at its full rate, could have come near the limit.
 */
function dailyLimit(db: Sql): (lane: string, rate: number, perDay?: number) => Promise<number> {
  const counted = new Map<string, { count: number; at: number }>();
  return async (lane, rate, perDay) => {
    if (!perDay) return Number.POSITIVE_INFINITY;
    const last = counted.get(lane);
    const at = Date.now();
    const least = last ? perDay - last.count - Math.ceil((rate * (at - last.at + TICK_MS)) / 1000) : 0;
    if (least >= rate) return least;
    const { count } = await db.one<{ count: number }>(sql`
      select count(*) from ingest_recipients
      where lane = ${lane} and started_at > ${at - DAY_MS} and status in ('pending', 'sent', 'delivered', 'read')`);
    counted.set(lane, { count, at });
    return perDay - count;
  };
}

/** The ids of the app's outreaches that have too many dead letters. */
async function findRefused({ db, store }: ServiceContext, app: string): Promise<string[]> {
  const rows = await db.all<{ id: string }>(sql`
    select subject::jsonb ->> 'messageId' as id from ${store.inbox.unfinished}
    where type = 'reply.due' and state = 'dead' and subject::jsonb ->> 'app' = ${app}
    group by 1 having count(*) >= ${DEAD_LETTERS_BEFORE_PAUSE}`);
  return rows.map(({ id }) => id);
}
