// Moves what the releases up to 0.2.0 stored to where it is now kept.
import {
  decodeJson,
  encodeJson,
  type Input,
  messageKey,
  readFact,
  type StoredFact,
  sessionKey,
  subjectOf,
  writeFact,
} from '@recado/contracts';
import { eachRow, type Sql, sql, timeOf } from '@recado/platform';
import { DAY_MS } from '@recado/text';
import { deliveryKey, markReceived } from './channels/inbound/redelivery.ts';
import { heldPiece } from './channels/outbound/bounces.ts';
import { REDELIVERY_MS } from './channels/tables.ts';
import { identityKey } from './identities/store.ts';
import { readBody, saveBody, trimBody } from './inputs/bodies.ts';
import { inputByReference } from './inputs/replay.ts';
import type { Pieces } from './replies/pieces.ts';
import { pieceOf, type Reply } from './replies/sender.ts';

type OutboxRow = StoredFact & { id: string };

const OUTBOX = sql`ingest_outbox`;
const IS_INPUT = sql`type in ('fetch.due', 'input.accepted', 'message.received', 'finish.requested', 'handback.requested')`;

/** Inputs and sent replies were only in the outbox. */
export async function backfillFromOutbox(db: Sql): Promise<void> {
  await eachRow<OutboxRow>(db, OUTBOX, 'id', IS_INPUT, (row) => moveInput(db, row));

  const wasSent = sql`id in (select reply_id from ingest_sends)`;
  await db.run(sql`create index ingest_sends_by_reply on ingest_sends (reply_id)`);
  await eachRow<OutboxRow>(db, OUTBOX, 'id', wasSent, ({ id, ...fact }) =>
    db.write(
      sql`update ingest_sends set reply = ${encodeJson({ ...readFact(fact).data, id })} where reply_id = ${id}`,
    ),
  );
  await db.run(sql`delete from ingest_sends where reply is null`);

  // Release 0.1.0 kept the app only with the session, and the address only with each message.
  await db.run(sql`
    update ingest_messages as message set app = used.app from ingest_sequences as used
    where message.app is null and used.session = message.session`);
  await db.run(sql`
    update ingest_sequences as used set address = (
      select (reply_to::jsonb - 'seq' - 'isUnprompted')::text from ingest_messages
      where session = used.session and reply_to is not null order by seq desc limit 1)
    where address is null and last_reply > 0`);

  const mayComeAgain = sql`subject is not null and received_at > ${Date.now() - REDELIVERY_MS}
    and subject ~ '"session":"(whatsapp|telegram|slack|chatwoot):'`;
  await eachRow<{ key: string; subject: string; receivedAt: number }>(
    db,
    sql`ingest_messages`,
    'key',
    mayComeAgain,
    (row) => {
      const { app = '', session = '', messageId = '' } = subjectOf(row.subject);
      const chat = session.replace(/^(chatwoot:.*):\d+$/, '$1');
      return markReceived(db, deliveryKey(app, chat, messageId), row.receivedAt);
    },
  );
}

/** A message with no row in `ingest_messages` belongs to a deleted session, so its body is not kept. */
async function moveInput(db: Sql, row: OutboxRow): Promise<void> {
  const { name, data } = readFact(row);
  const input = data as Input;
  if (name === 'input.accepted') {
    const { type, version, payload } = writeFact(name, inputByReference.toReference(input));
    await db.write(
      sql`update ${OUTBOX} set type = ${type}, version = ${version}, payload = ${payload} where id = ${row.id}`,
    );
  }
  if (!('messageId' in input)) return saveBody(db, input, timeOf(row.id));

  const { app, user, session, messageId } = input;
  const message = await db.first<{ isPending: boolean }>(sql`
    update ingest_messages set subject = ${JSON.stringify({ app, user, session, messageId })},
      has_temporary = coalesce(has_temporary, outcome is null)
    where session = ${sessionKey(input)} and seq = ${input.seq} returning outcome is null as is_pending`);
  if (!message) return;
  await saveBody(db, input, timeOf(row.id));
  if (!message.isPending && row.payload.includes('"temp:')) await trimBody(db, input);
}

interface Contact {
  key: string;
  owner: string;
  session: string;
  userId: string;
  heardAt: number;
  writtenAt: number;
}

/** WhatsApp's ids were kept as hashes, and a user's phone number only in the address of their replies. */
export function backfillIdentities(db: Sql): Promise<void> {
  return eachRow<Contact>(
    db,
    sql`ingest_contacts`,
    'key',
    sql`true`,
    async ({ key, session, ...contact }) => {
      const found = await db.first<{ app: string; phone: string | null; usedAt: number | null }>(sql`
      select app, used_at, coalesce(substring(address from '"to":"[+]([0-9]+)"'), (
        select substring(reply_to from '"to":"[+]([0-9]+)"') from ingest_messages
        where session = ${session} and reply_to like '%"to":"+%' order by seq desc limit 1)) as phone
      from ingest_sequences where session = ${session}`);
      if (!found) return;
      const { app, phone, usedAt } = found;
      const channel = 'whatsapp';
      const named = contact.userId.replace('whatsapp:', '');
      const ids = new Map([[key, identityKey(app, { channel, id: named }) === key ? named : '']]);
      if (phone) ids.set(identityKey(app, { channel, id: phone }), phone);
      const whose = {
        ...contact,
        app,
        channel,
        sessionId: contact.userId,
        isLinked: false,
        usedAt: usedAt ?? 0,
      };
      // A number that two users have had is the one's who was heard last.
      await db.insert(
        'ingest_identities',
        [...ids].map(([key, id]) => ({ key, id, ...whose })),
        {
          key: 'key',
          set: sql`id = greatest(ingest_identities.id, excluded.id), owner = excluded.owner, user_id = excluded.user_id,
        session_id = excluded.session_id, heard_at = excluded.heard_at, written_at = excluded.written_at, used_at = excluded.used_at
        where ingest_identities.heard_at < excluded.heard_at`,
        },
      );
    },
  );
}

/** Words that wait for WhatsApp's window had no delivery, and a trigger's had no time at which they expire. */
export function backfillHeldWords(db: Sql): Promise<void> {
  const isHeld = sql`bounce in ('waiting', 'announced')`;
  return eachRow<{ key: string; reply: string; step: number; sentAt: number }>(
    db,
    sql`ingest_sends`,
    'key',
    isHeld,
    async (send) => {
      const reply = decodeJson(send.reply) as Reply;
      const key = messageKey(reply, reply.messageId);
      const message = await db.first<{ seq: number; pieces: string | null }>(
        sql`select seq, pieces from ingest_messages where key = ${key}`,
      );
      if (!message) return;
      if ((await readBody(db, { ...reply, seq: message.seq }))?.kind === 'trigger')
        reply.initiated = { firstId: reply.messageId, expiresAt: send.sentAt + DAY_MS };
      const held = heldPiece({ reply, sentAt: send.sentAt }, 'WhatsApp', 24);
      const pieces: Pieces = message.pieces ? JSON.parse(message.pieces) : { byId: {} };
      pieces.byId[pieceOf(reply, send.step)] = held;
      await db.write(sql`update ingest_sends set reply = ${encodeJson(reply)} where key = ${send.key}`);
      await db.write(sql`
      update ingest_messages set pieces = ${JSON.stringify(pieces)}, delivery = ${held.status}, delivery_detail = ${held.detail}, held_until = ${held.heldUntil}
      where key = ${key}`);
    },
  );
}
