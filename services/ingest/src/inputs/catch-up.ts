// Ingest gives the numbers and the generations, so after a restore from a backup it must not give old ones again.
import { type Answer, Refusal } from '@recado/contracts';
import { every, type ServiceContext, type Stop, sql } from '@recado/platform';

const ASK_MS = 2_000;

/** Takes over what the agent has received since the newest fact here. If the agent is silent, that is left for later. */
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
