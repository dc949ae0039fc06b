import type { FactData, FactName } from '@recado/contracts';
import { batched } from '../batch.ts';
import type { Envelope } from '../bus/transport.ts';
import type { Log } from '../log.ts';
import type { Handlers } from './handlers.ts';
import type { Mailbox, Transaction } from './mailbox.ts';
import { dataOf } from './task.ts';

/** From the bus into the inbox, in batches. */
export function receiver(
  mailbox: Mailbox,
  handlers: Handlers,
  log: Log,
): (envelope: Envelope) => Promise<void> {
  async function handleAtOnce(tx: Transaction, envelope: Envelope): Promise<boolean> {
    const handler = handlers[envelope.type];
    if (!handler || !('atOnce' in handler)) return false;
    await handler.atOnce(tx, dataOf(envelope) as FactData<FactName>);
    return true;
  }

  const inBatch = batched<Envelope>((envelopes) => mailbox.receive(envelopes, handleAtOnce));
  // If a batch fails, each fact is tried alone and then left to its lane, so that one bad fact holds back no other.
  return (envelope) =>
    inBatch(envelope)
      .catch(() => mailbox.receive([envelope], handleAtOnce))
      .catch(() => mailbox.receive([envelope], async () => false))
      .catch((err: unknown) => {
        log.warn({ err, fact: envelope.type }, 'a fact was not received, and will come again');
        throw err;
      });
}
