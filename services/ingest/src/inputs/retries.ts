// A failed message is answered again as a new message, since an outcome never changes.
import {
  type JsonObject,
  keyOf,
  messageKey,
  Refusal,
  type SessionIds,
  sessionKey,
  subjectOf,
  type TurnInput,
} from '@recado/contracts';
import { type ServiceContext, type Sql, type Statement, sql } from '@recado/platform';
import { z } from 'zod';
import { acceptInput } from './accept.ts';
import { readBody } from './bodies.ts';
import { findMessage, type Message, readMessage } from './messages.ts';
import type { ReplySlot } from './order.ts';

/** A message has one retry, so asking twice gives the same one. To try once more, retry the retry. */
export const retryId = (failedId: string): string => `retry-${keyOf(failedId)}`;

export async function retryMessage(
  context: ServiceContext,
  ids: SessionIds,
  failedId: string,
  claims?: JsonObject,
): Promise<Message> {
  const { status, seq } = await readMessage(context.db, ids, failedId);
  if (status !== 'failed')
    throw new Refusal('not-failed', `Only a failed message is retried, and this one is ${status}.`);
  const failed = (await readBody(context.db, { ...ids, seq })) as TurnInput | undefined;
  return answerAgain(context, ids, failedId, claims ?? failed?.claims);
}

/** Outreach, and a trigger that was skipped or withheld, leave a failed message before them as unanswered as it was. */
export const ANSWERS_NOTHING: Statement = sql`
  coalesce(kind = 'outreach' and status is not null or kind = 'trigger' and status = 'cancelled', false)`;

/** A later message may have withdrawn or settled the request, so only someone who has read the session retries it. */
const IS_OVERTAKEN: Statement = sql`exists (
  select 1 from ingest_messages as later where later.session = message.session and later.seq > message.seq
    and later.retries is null and (later.status is null or later.status in ('answered', 'handed_off'))
    and not ${ANSWERS_NOTHING})`;

/** Retries a failed message unless it is overtaken. Gives the id of its retry, which it may have had before. */
export async function retryIfLast(
  context: ServiceContext,
  ids: SessionIds,
  failedId: string,
): Promise<string | undefined> {
  const isSkipped =
    !(await findMessage(context.db, ids, retryId(failedId))) &&
    (await context.db.first(
      sql`select 1 from ingest_messages as message where key = ${messageKey(ids, failedId)} and ${IS_OVERTAKEN}`,
    ));
  return isSkipped ? undefined : (await retryMessage(context, ids, failedId)).id;
}

/** The new turn keeps the old one's tool results. The model is not shown the old turn's last reply. */
export async function answerAgain(
  context: ServiceContext,
  ids: SessionIds,
  failedId: string,
  claims: JsonObject | undefined,
): Promise<Message> {
  const { retries, replyTo } = (await findMessage(context.db, ids, failedId)) ?? {};
  const retry = {
    kind: 'retry' as const,
    messageId: retryId(failedId),
    failedId,
    firstId: retries ?? failedId,
    claims,
  };
  const slot: ReplySlot | undefined = replyTo ? JSON.parse(replyTo) : undefined;
  return acceptInput(
    context,
    ids,
    retry,
    slot && { channel: slot.channel, address: slot.address },
    slot?.initiated,
  );
}

export const Unanswered = z.object({
  app: z.string(),
  user: z.string(),
  session: z.string(),
  messageId: z.string(),
});
export type Unanswered = z.infer<typeof Unanswered>;

/** Where a page of failed messages starts: after this time, session and number. */
export const RetryCursor = z.tuple([z.int(), z.string().regex(/^[\da-f]*$/), z.int()]);
type RetryCursor = z.infer<typeof RetryCursor>;

const PAGE = 100;

/** Failed messages that have no retry yet, and are neither overtaken nor dismissed, oldest first. */
export async function findUnanswered(
  db: Sql,
  after: RetryCursor,
  only?: SessionIds,
): Promise<{ messages: Unanswered[]; next?: RetryCursor }> {
  const rows = await db.all<{ receivedAt: number; session: string; seq: number; subject: string | null }>(sql`
    select received_at, session, seq, subject from ingest_messages as message
    where status = 'failed' and dismissed_at is null
      and received_at >= ${after[0]} ${only ? sql`and session = ${sessionKey(only)}` : sql``}
      and (received_at, session, seq) > (${after[0]}, ${after[1]}, ${after[2]})
      and not ${IS_OVERTAKEN}
    order by 1, 2, 3 limit ${PAGE}`);

  const messages: Unanswered[] = [];
  for (const { subject } of rows) {
    if (subject === null) continue;
    const message = Unanswered.parse(subjectOf(subject));
    if (!(await findMessage(db, message, retryId(message.messageId)))) messages.push(message);
  }
  const last = rows[PAGE - 1];
  return { messages, next: last && [last.receivedAt, last.session, last.seq] };
}

/** Retries a session's unanswered messages, and counts them. */
export async function retrySession(context: ServiceContext, ids: SessionIds): Promise<number> {
  const failed: Unanswered[] = [];
  for (let after: RetryCursor | undefined = [0, '', 0]; after; ) {
    const page = await findUnanswered(context.db, after, ids);
    failed.push(...page.messages);
    after = page.next;
  }
  for (const { messageId } of failed) await retryMessage(context, ids, messageId);
  return failed.length;
}
