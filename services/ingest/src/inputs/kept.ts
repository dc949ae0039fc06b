// At a hand-back, accepts anew what came while a person had the session.

import type { TurnInput } from '@recado/contracts';
import { firstIdOf, keptIdOf, type SessionIds } from '@recado/contracts';
import type { FactHandler, Transaction } from '@recado/platform';
import { DAY_MS } from '@recado/text';
import { acceptUnprompted } from './accept.ts';
import { acceptTrigger, placeTrigger } from './initiated.ts';
import type { Message } from './messages.ts';
import type { Ingest } from './order.ts';
import { awaitApp } from './order.ts';

export function keptHandler(ingest: Ingest): FactHandler<'inputs.kept'> {
  return {
    async run(task) {
      const { app, user, session, inputs } = task.data;
      await awaitApp(ingest, app, task);
      await task.complete(async (tx) => {
        for (const input of inputs)
          if ('messageId' in input) await acceptAgain(tx, ingest, { app, user, session }, input);
      });
    },
  };
}

async function acceptAgain(
  tx: Transaction,
  ingest: Ingest,
  ids: SessionIds,
  kept: TurnInput,
): Promise<Message> {
  const messageId = keptIdOf(kept.messageId);
  if (kept.kind !== 'trigger') return acceptUnprompted(tx, ingest, ids, { ...kept, messageId });
  const { expiresAt = kept.receivedAt + DAY_MS } = kept;
  const place = await placeTrigger(tx, ingest, ids);
  return acceptTrigger(tx, ingest, place, { ...kept, messageId, expiresAt, firstId: firstIdOf(kept) });
}
