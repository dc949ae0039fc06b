// From the bus into the inbox, in batches.
import type { FactData, FactName } from '@recado/contracts';
import { batched } from '../batch.ts';
import type { Bus } from '../bus/bus.ts';
import type { Envelope } from '../bus/transport.ts';
import type { Log } from '../log.ts';
import type { Waker } from '../queue/queue.ts';
import type { Handlers } from './handlers.ts';
import type { Mailbox, Transaction } from './mailbox.ts';
import { dataOf } from './task.ts';

interface ReceiverParts {
  mailbox: Mailbox;
  bus: Bus;
  waker: Waker;
  log: Log;
}

export function receiver(parts: ReceiverParts, handlers: Handlers): (envelope: Envelope) => Promise<void> {
  const inBatch = batched<Envelope>((envelopes) => receive(parts, envelopes, handlers));
  // If a batch fails, each fact is tried alone and then left to its lane, so that one bad fact holds back no other.
  return (envelope) =>
    inBatch(envelope)
      .catch(() => receive(parts, [envelope], handlers))
      .catch(() => receive(parts, [envelope], {}))
      .catch((err: unknown) => {
        parts.log.warn({ err, fact: envelope.type }, 'a fact was not received, and will come again');
        throw err;
      });
}

/** Commits facts, dropping those of an earlier generation. One of a later generation first ends the present one. */
async function receive(parts: ReceiverParts, envelopes: Envelope[], handlers: Handlers): Promise<void> {
  const { mailbox, bus, waker } = parts;
  const owners = envelopes.map(({ owner }) => owner);
  const ahead = await mailbox.transaction(async (tx) => {
    const known = await mailbox.generations.hold(tx, owners);
    const lead = ({ owner, generation }: Envelope): number => generation - (known.get(owner) ?? 0);
    const ahead = envelopes.filter((envelope) => lead(envelope) > 0);
    if (ahead.length > 0) return ahead;

    const current = envelopes.filter((envelope) => lead(envelope) === 0);
    const handled = await Promise.all(current.map((envelope) => handleAtOnce(tx, envelope, handlers)));
    const queued = current.filter((_, at) => !handled[at]);
    await mailbox.inbox.add(tx, queued);
    tx.afterCommit(() => {
      for (const { type, lane } of queued) waker.now(type, { lane }, lane);
      sendReceipts(bus, envelopes);
    });
    return [];
  });
  if (ahead.length === 0) return;
  for (const { owner, generation } of ahead) await mailbox.catchUp({ key: owner, generation });
  await receive(parts, envelopes, handlers);
}

async function handleAtOnce(tx: Transaction, envelope: Envelope, handlers: Handlers): Promise<boolean> {
  const handler = handlers[envelope.type];
  if (!handler || !('atOnce' in handler)) return false;
  await handler.atOnce(tx, dataOf(envelope) as FactData<FactName>);
  return true;
}

function sendReceipts(bus: Bus, envelopes: Envelope[]): void {
  for (const sender of new Set(envelopes.map((envelope) => envelope.sender))) {
    const ids = envelopes.filter((envelope) => envelope.sender === sender).map(({ id }) => id);
    bus.notify('receipts', sender, ids);
  }
}
