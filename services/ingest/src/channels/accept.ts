import { messageKey, type Part, Refusal, type SessionIds, sessionKey } from '@recado/contracts';
import { type ServiceContext, sql } from '@recado/platform';
import { isBlank } from '@recado/text';
import { acceptInput } from '../inputs/accept.ts';
import type { Address } from '../inputs/order.ts';

/** More than a person types. It ends a loop with a program that answers every reply and looks like a person. */
const MAX_MESSAGES_A_MINUTE = 20;

export interface Incoming {
  ids: SessionIds;
  id: string;
  parts: Part[];
  destination: Address;
}

/** A channel's id names one message, so a known id is a repeat even if its text was edited meanwhile. */
export async function acceptIncoming(
  context: ServiceContext,
  { ids, id, parts, destination }: Incoming,
): Promise<void> {
  const { recent, known } = await context.db.one<{ recent: number; known: boolean }>(sql`
    select count(*) as recent, exists (select 1 from ingest_messages where key = ${messageKey(ids, id)}) as known
    from ingest_messages where session = ${sessionKey(ids)} and received_at > ${Date.now() - 60_000}`);
  if (known) return;
  if (recent >= MAX_MESSAGES_A_MINUTE)
    throw new Refusal('rate-limited', `A conversation may have ${MAX_MESSAGES_A_MINUTE} messages a minute.`);

  await acceptInput(context, ids, { kind: 'message', messageId: id, parts }, destination).catch(
    (error: unknown) => {
      if (!(error instanceof Refusal && error.code === 'message-conflict')) throw error;
    },
  );
}

/** Files are not fetched. The model is told that there are some. */
export function partsWith(text: string, attachments: string[]): Part[] {
  const notes = attachments.map((name) => `[An attachment, which you cannot read: ${name}]`);
  return [...notes, text].filter((text) => !isBlank(text)).map((text) => ({ text }));
}
