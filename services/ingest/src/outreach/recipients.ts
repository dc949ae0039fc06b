// A recipient as the API takes it, and the changes to its row that its message brings.
import { AnyObject, type Delivery, keyOf } from '@recado/contracts';
import { type Sql, type Statement, sql } from '@recado/platform';
import { clean, isBlank } from '@recado/text';
import { z } from 'zod';

const MAX_PARAMS = 50;
/** WhatsApp's limit for a template's body. */
const MAX_PARAM_CHARS = 1_024;

export const Recipient = z.object({
  to: z
    .string()
    .max(1_000)
    .describe("The channel's id for the person, such as a phone number, or the id of a user who has one"),
  params: z
    .array(z.union([z.string(), z.number().transform(String)]))
    .max(MAX_PARAMS)
    .optional(),
  state: AnyObject.optional().describe("Applied to the recipient's session"),
});
export type Recipient = z.infer<typeof Recipient>;

const PLACEHOLDER = /\{\{\s*([1-9]\d?)\s*\}\}/g;

export const paramsNeededBy = (text: string): number =>
  Math.max(0, ...[...text.matchAll(PLACEHOLDER)].map(([, place]) => Number(place)));

/** WhatsApp refuses a parameter that has a line break, a tab or a run of spaces. */
export const paramsOf = ({ params = [] }: Recipient): string[] =>
  params.map((param) => clean(param).replace(/\s+/g, ' ').trim());

export const fillIn = (text: string, params: string[]): string =>
  text.replace(PLACEHOLDER, (_, place) => params[place - 1] ?? '');

export function faultIn(params: string[], needed: number): string | undefined {
  if (params.length < needed)
    return `The text needs ${needed} params, and this recipient has ${params.length}`;
  const wrong = params.findIndex((param) => isBlank(param) || param.length > MAX_PARAM_CHARS);
  return wrong < 0 ? undefined : `Param ${wrong + 1} must have 1 to ${MAX_PARAM_CHARS} characters`;
}

export const recipientKey = (outreach: string, place: number): string => keyOf('recipient', outreach, place);

const NOT_RECEIVED: Delivery['status'][] = ['failed', 'suppressed', 'expired'];

export const saveResult = (tx: Sql, recipient: string, { status, detail }: Delivery): Promise<void> =>
  tx.write(sql`
    update ingest_recipients
    set status = ${status}, detail = ${detail ?? null}, has_replied = has_replied and ${!NOT_RECEIVED.includes(status)}
    where key = ${recipient} and owner is not null`);

/** One who is `pending` counts for now, since an answer can come before the send is recorded. */
export const markReplied = (tx: Sql, recipient: string): Promise<void> =>
  tx.write(
    sql`update ingest_recipients set has_replied = true where key = ${recipient} and status <> all(${NOT_RECEIVED})`,
  );

/** Call before deleting messages that are held or have no outcome, since nothing else would end their recipients. */
export async function endRecipientsOf(tx: Sql, messages: Statement): Promise<void> {
  const unsent = await tx.all<{ replyTo: string }>(
    sql`select reply_to from ingest_messages where (${messages}) and kind = 'outreach' and delivery = 'pending' for update`,
  );
  for (const { replyTo } of unsent) await saveResult(tx, JSON.parse(replyTo).initiated.recipient, DELETED);
}

export async function isStopped(db: Sql, recipient: string): Promise<boolean> {
  const stopped = sql`
    select 1 from ingest_outreaches where is_stopped and key = (select outreach from ingest_recipients where key = ${recipient})`;
  return (await db.first(stopped)) !== undefined;
}

const DELETED: Delivery = { status: 'suppressed', detail: 'Its session was deleted' };
export const STOPPED: Delivery = { status: 'suppressed', detail: 'The outreach was stopped' };
export const OPTED_OUT: Delivery = { status: 'suppressed', detail: 'The user has opted out' };
export const EXPIRED: Delivery = { status: 'expired', detail: 'Its time ran out before it could be sent' };
