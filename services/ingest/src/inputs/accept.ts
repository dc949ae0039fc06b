// Every input is accepted the same way: it takes its session's next number, and commits with the fact for the agent.

import type { TurnInput } from '@recado/contracts';
import {
  API_CHANNEL,
  type Initiated,
  isTemporary,
  messageKey,
  type NewFile,
  type SessionIds,
  sessionKey,
  type Unfetched,
  type Unnumbered,
  userKey,
} from '@recado/contracts';
import { type ServiceContext, SpanKind, type Transaction, traced } from '@recado/platform';
import type { Address } from '../identities/ids.ts';
import { publishInput, saveBody } from './bodies.ts';
import { recordAnswer, type Said } from './consent.ts';
import { storeFile } from './files.ts';
import type { Limits } from './limits.ts';
import { asMessage, findMessage, fromRow, type Message } from './messages.ts';
import type { ReplySlot } from './order.ts';
import {
  appWebhook,
  findAddress,
  giveNumberBack,
  type Ingest,
  reserveReply,
  setAddress,
  setAwaitsAnswer,
  takeNumber,
} from './order.ts';
import { bodyHashOf, conflict } from './repeats.ts';

export type Limited<Context> = Context & {
  limits?: Limits;
  /** Set for a visitor's request. It runs once a new input is stored, and throws to roll that back. */
  admitFromVisitor?(tx: Transaction, input: Unnumbered): Promise<void>;
};

/** The other kinds end what was already let in, such as an approval, so no limit refuses them. */
const LIMITED_KINDS: Unnumbered['kind'][] = ['message', 'retry', 'trigger'];

interface Extras {
  unfetched?: Unfetched;
  sender?: string;
  said?: Said;
  /** Its replies then go to the channel that is given, wherever the user last wrote. */
  initiated?: Initiated;
}

/**
 * Accepts an input that is owed an outcome. An id that is already known gives the original. Without a `channel`,
 * the caller reads the outcome itself, and nothing is sent. A message's channel becomes its session's address.
 */
export function acceptInput(
  context: Limited<ServiceContext>,
  ids: SessionIds,
  input: Unnumbered,
  channel?: Address,
  initiated?: Initiated,
): Promise<Message> {
  const onlyPart = input.kind === 'message' && input.parts.length === 1 ? input.parts[0] : undefined;
  const said = { words: onlyPart?.text ?? undefined };
  return context.store.inBatch(userKey(ids), (tx) =>
    acceptIn(tx, context, ids, input, channel, { said, initiated }),
  );
}

/** Accepts an input that the user did not send. Its replies go to the channel on which the user last wrote, or else the webhook. */
export async function acceptUnprompted(
  tx: Transaction,
  ingest: Limited<Ingest>,
  ids: SessionIds,
  input: Unnumbered,
): Promise<Message> {
  return acceptIn(tx, ingest, ids, input, (await findAddress(tx, ids)) ?? appWebhook(ingest, ids.app));
}

export function acceptIn(
  tx: Transaction,
  { apps, store, limits, admitFromVisitor }: Limited<ServiceContext>,
  ids: SessionIds,
  input: Unnumbered,
  channel: Address | undefined,
  { unfetched, sender, said = {}, initiated }: Extras = {},
): Promise<Message> {
  const { messageId } = input;
  const attributes = { 'session.id': ids.session, 'messaging.message.id': messageId };

  return traced('accept message', { kind: SpanKind.PRODUCER, attributes }, async () => {
    // Taking a number locks the session, so a copy that arrives at the same moment finds this one.
    const [generation, { seq, awaitsAnswer }, known] = await Promise.all([
      store.generations.lockOne(tx, userKey(ids)),
      takeNumber(tx, ids),
      findMessage(tx, ids, messageId),
    ]);
    if (known) {
      await giveNumberBack(tx, ids);
      if (known.bodyHash !== bodyHashOf(input)) throw conflict();
      return fromRow(messageId, known);
    }

    const isMessage = input.kind === 'message';
    if (isMessage && channel) await setAddress(tx, ids, channel);
    const consent = isMessage && (await recordAnswer(tx, { ...ids, generation }, said, awaitsAnswer));
    if (initiated && !initiated.withheld) await setAwaitsAnswer(tx, ids, initiated.recipient ?? '');
    const slot = channel && (await reserveSlot(tx, ids, input, channel, initiated));

    const numbered = {
      ...ids,
      ...input,
      ...(consent && { consent }),
      generation,
      seq,
      receivedAt: Date.now(),
      appVersion: ('call' in input && input.appVersion) || apps.versionFor(ids),
      channel: slot?.channel ?? API_CHANNEL,
    };
    await insertMessage(tx, numbered, slot, sender);
    if (LIMITED_KINDS.includes(input.kind)) await limits?.admit(tx, userKey(ids), input.claims !== undefined);
    await admitFromVisitor?.(tx, input);

    if (unfetched && numbered.kind === 'message') {
      await saveBody(tx, numbered);
      await tx.publish('fetch.due', { ...numbered, unfetched });
    } else await publishInput(tx, numbered);
    return { ...asMessage(messageId, seq), ...(slot && { delivery: { status: 'pending' } }) };
  });
}

async function reserveSlot(
  tx: Transaction,
  ids: SessionIds,
  { kind }: Unnumbered,
  channel: Address,
  initiated?: Initiated,
): Promise<ReplySlot> {
  const slot = await reserveReply(tx, ids, channel);
  if (initiated) return { ...slot, ...channel, isUnprompted: true, initiated };
  return kind === 'message' || kind === 'retry' ? slot : { ...slot, isUnprompted: true };
}

function insertMessage(tx: Transaction, input: TurnInput, slot?: ReplySlot, sender?: string): Promise<void> {
  const { app, user, session, messageId, seq, kind, appVersion, receivedAt } = input;
  return tx.insert('ingest_messages', [
    {
      key: messageKey(input, messageId),
      owner: userKey(input),
      session: sessionKey(input),
      app,
      subject: JSON.stringify({ app, user, session, messageId }),
      seq,
      kind,
      bodyHash: bodyHashOf(input),
      replyTo: slot && JSON.stringify(slot),
      delivery: slot && 'pending',
      retries: input.kind === 'retry' ? input.firstId : null,
      hasTemporary: input.kind === 'message' && Object.keys(input.stateDelta ?? {}).some(isTemporary),
      sender,
      appVersion,
      receivedAt,
    },
  ]);
}

/** A staff member's reply. The agent logs it in the session's order, and it is then sent like any other reply. */
export function acceptReply(
  ingest: Ingest,
  ids: SessionIds,
  {
    attachments: files = [],
    ...reply
  }: Omit<Unnumbered<'reply'>, 'kind' | 'attachments'> & { attachments?: NewFile[] },
): Promise<Message> {
  return ingest.store.writeAsCurrent(userKey(ids), async (tx) => {
    const attachments =
      files.length > 0 ? await Promise.all(files.map((file) => storeFile(tx, ids, file))) : undefined;
    return acceptUnprompted(tx, ingest, ids, { kind: 'reply', ...reply, attachments });
  });
}
