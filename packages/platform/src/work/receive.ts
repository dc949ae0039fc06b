// From the bus into the inbox, in batches.
import { factNameOf, readFact } from '@recado/contracts';
import { batched } from '../batch.ts';
import type { Envelope } from '../bus/transport.ts';
import { isAway } from '../database/away.ts';
import type { Transaction } from '../store/transaction.ts';
import type { Handlers, Runtime } from './definition.ts';

export function receiver(runtime: Runtime): (envelope: Envelope) => Promise<void> {
  const inBatch = batched((envelopes: Envelope[]) => receive(runtime, envelopes, true));
  // A fact that fails even alone is left to its lane, which counts its attempts.
  const isReceived = (envelope: Envelope): Promise<boolean | undefined> =>
    inBatch(envelope).catch(async (error: unknown) => {
      if (isAway(error)) throw error;
      return (await receive(runtime, [envelope], false))[0];
    });

  // An erasure can take long. Only its owner's facts wait for it, and they share one connection.
  const erasures = new Map<string, Promise<void>>();
  function erase({ owner: key, generation }: Envelope): Promise<void> {
    const erasure =
      erasures.get(key) ?? runtime.store.advanceTo({ key, generation }).finally(() => erasures.delete(key));
    erasures.set(key, erasure);
    return erasure;
  }

  return async (envelope) => {
    try {
      while (!(await isReceived(envelope))) await erase(envelope);
    } catch (err) {
      runtime.log.warn({ err, fact: envelope.type }, 'a fact was not received, and will come again');
      throw err;
    }
  };
}

/**
 * Commits facts, and drops those of an earlier generation. Gives false for a fact that must wait for an erasure: either
 * its generation is newer than the stored one, or its owner is being erased right now.
 */
function receive(
  { service, store, jobs, bus, handlers }: Runtime,
  envelopes: Envelope[],
  isFirstTry: boolean,
): Promise<boolean[]> {
  return store.transaction(async (tx) => {
    const owners = envelopes.map(({ owner }) => owner);
    const known = await (isFirstTry && envelopes.every(({ generation }) => generation === 0)
      ? store.generations.lockAssumingFirst(tx, owners)
      : store.generations.lock(tx, owners, 'share skip locked'));
    const received = envelopes.filter(({ owner, generation }) => generation <= (known.get(owner) ?? -1));
    const current = received.filter(({ owner, generation }) => generation === known.get(owner));

    const handled = await Promise.all(
      current.map((envelope) => isFirstTry && handleAtOnce(tx, envelope, handlers)),
    );
    const queued = current
      .filter((_, at) => !handled[at])
      .map(({ sender: _, receiver: __, ...fact }) => fact);
    const heads = await store.inbox.add(tx, queued);
    tx.afterCommit(() => {
      void heads().then((ready) => jobs.add(ready));
      for (const sender of new Set(received.map((envelope) => envelope.sender))) {
        const ids = received.filter((envelope) => envelope.sender === sender).map(({ id }) => id);
        bus.notify('receipts', sender, { receiver: service, ids });
      }
    });
    return envelopes.map((envelope) => received.includes(envelope));
  });
}

async function handleAtOnce(tx: Transaction, envelope: Envelope, handlers: Handlers): Promise<boolean> {
  const handler = handlers[factNameOf(envelope.type) ?? ''];
  if (!handler || !('atOnce' in handler)) return false;
  await handler.atOnce(tx, readFact(envelope).data);
  return true;
}
