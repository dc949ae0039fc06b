// Takes the place of a channel in `recado/testing`. It has no window and no rate, and reports nothing beyond `sent`.
import { randomUUID } from 'node:crypto';
import { Refusal } from '@recado/contracts';
import { InOrder } from '@recado/sdk/channels/order';
import type { Sent } from '@recado/sdk/testing';
import { messageOf } from '@recado/text';
import { z } from 'zod';
import { nameOf, parseIdentity } from '../identities/ids.ts';
import { findIdentity } from '../identities/store.ts';
import { type Piece, SENT } from '../replies/pieces.ts';
import { type ChannelRequest, fileRequest, filesOf, RecipientRefused } from '../replies/sender.ts';
import type { OpenChannel } from './channel.ts';
import { parseBody } from './http/verify.ts';
import { acceptIncoming } from './inbound/accept.ts';

const Written = z.object({ from: z.string(), text: z.string() });

export function inMemoryChannel(
  app: string,
  { channel, writesFirst, hasTemplates }: { channel: string; writesFirst: boolean; hasTemplates: boolean },
  onSend: (sent: Sent) => void,
): OpenChannel {
  const senders = new InOrder();
  return {
    /** Answers with the ids of the message that it has accepted. */
    async receive(ingest, request) {
      const { from, text } = Written.parse(parseBody(request));
      const identity = parseIdentity(channel, from);
      if (!identity)
        throw new Refusal('invalid-request', `"${from}" is not the id of a person on ${channel}.`);
      const name = nameOf(identity);
      return senders.run(name, async () => {
        const { user = name, session = name } = (await findIdentity(ingest.db, app, identity)) ?? {};
        const id = randomUUID();
        const contact = channel === 'whatsapp' ? { phone: `+${identity.id}` } : undefined;
        const destination = { channel, address: {} };
        await acceptIncoming(ingest, { ids: { app, user, session }, id, text, contact, destination });
        return Response.json({ id, user, session });
      });
    },

    requestsFor({ db }, reply) {
      const { user, text, initiated } = reply;
      async function send(content: Partial<Sent>): Promise<Piece> {
        try {
          onSend({ channel, user, ...content });
        } catch (error) {
          throw new RecipientRefused(messageOf(error));
        }
        return SENT;
      }
      const template = hasTemplates && initiated?.template;
      const words: ChannelRequest[] = text ? [() => send({ text, ...(template && { template }) })] : [];
      const files = filesOf(reply).map((attachment) =>
        fileRequest(db, reply, attachment, ({ bytes, ...file }) =>
          send({ file: { ...file, data: new Uint8Array(bytes) } }),
        ),
      );
      return [...words, ...files];
    },

    addressOf: writesFirst ? () => ({}) : undefined,
    limits: async () => ({ perSecond: 1_000 }),
  };
}
