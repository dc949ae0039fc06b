// Ingest assigns input numbers and generations. After a restore from a backup it must not reuse those it assigned since.
import { type Answer, Refusal } from '@recado/contracts';
import { every, type ServiceContext, type Stop, sql } from '@recado/platform';

const ASK_MS = 2_000;

/** Raises them to what the agent has received since ingest's newest fact. Retries in the background if the agent is down. */
export async function catchUpWithAgent(context: ServiceContext): Promise<Stop> {
  let after: string | undefined = (await context.store.outbox.newestId()) ?? '';

  async function catchUp(): Promise<void> {
    while (after !== undefined) {
      const page: Answer<'facts.received'> = await context.bus.ask('facts.received', { after }, ASK_MS);
      for (const fact of page) await restoreCounters(context, fact);
      after = page.at(-1)?.id;
    }
  }
  const tryCatchUp = (): Promise<void> =>
    catchUp().catch((err) => context.log.debug({ err }, 'the agent has not been asked yet'));
  await tryCatchUp();
  return every(ASK_MS, tryCatchUp);
}

async function restoreCounters(
  { store }: ServiceContext,
  { owner, generation, lane, seq }: Answer<'facts.received'>[number],
): Promise<void> {
  await store
    .writeAs({ key: owner, generation }, async (tx) => {
      if (seq === null) return;
      await tx.insert('ingest_sequences', [{ session: lane, owner, lastSeq: seq, app: '' }], {
        key: 'session',
        set: sql`last_seq = greatest(ingest_sequences.last_seq, excluded.last_seq)`,
      });
    })
    .catch((error: unknown) => {
      if (!(error instanceof Refusal && error.code === 'erased')) throw error;
    });
}
