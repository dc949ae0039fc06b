// The narrow interface that a channel is handed, in place of the database.
import { Refusal } from '@recado/contracts';
import type { ChannelContext } from '@recado/sdk';
import { InOrder } from '@recado/sdk/channels/order';
import type { z } from 'zod';
import { hasPendingMessage } from '../../inputs/messages.ts';
import type { Ingest } from '../../inputs/order.ts';
import { channelPart } from '../../replies/sender.ts';
import type { AppChannel } from '../channel.ts';
import { receiveUpdate } from '../help-desk/receive.ts';
import { changeId, recordConsent } from './people.ts';
import { findPlace } from './place.ts';
import { hasSession, receiveMessage } from './receive.ts';
import { recordReport } from './reports.ts';
import { Consent, ConversationUpdate, DeliveryReport, IdChange, IncomingMessage, Place } from './schema.ts';
import { reportUnknown } from './unknown.ts';

export type Context = ChannelContext<object>;

/** Wraps each call that a channel makes. `sender` is set for a message, and names its person or group. */
export type Runner = <T>(work: () => Promise<T>, sender?: string) => Promise<T | undefined>;

const senders = new InOrder();

/** A copy stores one message of a sender at a time. So a burst keeps its order, and a repeat finds its original stored. */
export const inSendersOrder =
  (run: Runner): Runner =>
  (work, sender) =>
    sender === undefined ? run(work) : senders.run(sender, () => run(work, sender));

export function contextFor(ingest: Ingest, channel: AppChannel, run: Runner): Context {
  const { db, log } = ingest;
  const { app, name } = channel;
  const about = { app, channel: name };

  /** What is malformed is a bug of the channel. The service is asked to send it again, so it arrives once that is mended. */
  async function parse<Schema extends z.ZodType>(
    method: string,
    schema: Schema,
    given: unknown,
  ): Promise<z.output<Schema>> {
    const { data, error } = schema.safeParse(given);
    const [fault] = error?.issues ?? [];
    if (!fault) return data as z.output<Schema>;
    const detail = `${method}() was given a wrong ${fault.path.filter((key) => typeof key === 'string').join('.') || 'argument'}: ${fault.message}`;
    await ingest.outages.report('channel', `On ${channelPart(app, name)}, ${detail}`);
    throw new Refusal('unavailable', `The channel has a fault. ${detail}`);
  }

  return {
    accept: (given) =>
      run(
        async () => {
          const ids = await receiveMessage(ingest, channel, await parse('accept', IncomingMessage, given));
          return ids && { isWaiting: () => hasPendingMessage(db, ids) };
        },
        `${app} ${name} ${given?.group ?? given?.from?.id}`,
      ),
    report: (given) =>
      run(async () => recordReport(ingest, channel, await parse('report', DeliveryReport, given))),
    consent: (given) =>
      run(async () => recordConsent(ingest, channel, await parse('consent', Consent, given))),
    changeId: (given) => run(async () => changeId(ingest, channel, await parse('changeId', IdChange, given))),
    updateConversation: (given) =>
      run(async () =>
        receiveUpdate(ingest, channel, await parse('updateConversation', ConversationUpdate, given)),
      ),
    hasSession: (given) =>
      run(async () =>
        hasSession(db, (await findPlace(db, channel, await parse('hasSession', Place, given))).ids),
      ).then(Boolean),
    unknown: (kind) => reportUnknown(ingest, app, name, kind),
    log: {
      info: (fields, message) => log.info({ ...fields, ...about }, message),
      warn: (fields, message) => log.warn({ ...fields, ...about }, message),
    },
  };
}

/**
 * Runs a channel's code for one request or poll. It ends only when every call that the code made is done, and fails if any
 * did. So a missing `await`, or an error that the channel swallows, never acknowledges what was not stored.
 */
export async function withContext<T>(
  ingest: Ingest,
  channel: AppChannel,
  use: (context: Context) => Promise<T>,
  guard: Runner = (work) => work(),
): Promise<T> {
  const calls: Promise<unknown>[] = [];
  const failures: { sender?: string; error: unknown }[] = [];
  const attempt = inSendersOrder(async (work, sender) => {
    // The service will send a failed message again, and its sender's later ones must not overtake it.
    const earlier = sender && failures.find((failure) => failure.sender === sender);
    if (earlier) throw earlier.error;
    return guard(work).catch((error: unknown) => {
      failures.push({ sender, error });
      throw error;
    });
  });
  const run: Runner = (work, sender) => {
    const call = attempt(work, sender);
    calls.push(call.catch(() => {}));
    return call;
  };

  const [used] = await Promise.allSettled([use(contextFor(ingest, channel, run))]);
  // The list grows while it is gone through.
  for (const call of calls) await call;
  if (failures[0]) throw failures[0].error;
  if (used.status === 'rejected') throw used.reason;
  return used.value;
}
