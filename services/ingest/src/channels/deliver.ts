import { userKey } from '@recado/contracts';
import { type FactHandler, Hopeless, RetryLater, type ServiceContext, sql } from '@recado/platform';
import { messageOf } from '@recado/text';
import type { Channels } from './channel.ts';

const SHORTEST_WAIT_MS = 1_000;
const LONGEST_WAIT_MS = 60_000;
const LONGEST_ASKED_WAIT_MS = 3_600_000;
const PATIENCE_HOURS = 24;

/** Sends a reply step by step. A step that is known to be done is never taken again. */
export function deliveryHandler(channels: Channels, context: ServiceContext): FactHandler<'reply.due'> {
  return {
    async run({ id, data, signal, commit, complete }) {
      const channel = channels.get(data.app)?.get(data.channel);
      if (!channel) throw new Error(`The app ${data.app} has no ${data.channel} channel in this config`);

      const steps = channel.stepsFor(context, { ...data, id });
      const progress = await context.db.first<{ stepsDone: number }>(
        sql`select steps_done from ingest_deliveries where id = ${id}`,
      );
      for (const [index, step] of [...steps.entries()].slice(progress?.stepsDone)) {
        signal.throwIfAborted();
        await step(signal).catch((error: unknown) => {
          throw afterFailure(error, Date.now() - data.endedAt);
        });
        if (index === steps.length - 1) break;
        const row = { id, owner: userKey(data), stepsDone: index + 1 };
        await commit((tx) =>
          tx.insert('ingest_deliveries', [row], { key: 'id', set: sql`steps_done = ${row.stepsDone}` }),
        );
      }
      await complete((tx) => tx.run(sql`delete from ingest_deliveries where id = ${id}`));
    },
  };
}

/** Whatever is not a refusal is an outage. It costs no attempt, and the wait grows with the reply's age. */
export function afterFailure(error: unknown, ageMs: number): Hopeless | RetryLater {
  if (error instanceof Hopeless) return error;
  const cause = messageOf((error as Error).cause ?? error);
  if (ageMs > PATIENCE_HOURS * 3_600_000)
    return new Hopeless(`Not sent in ${PATIENCE_HOURS} hours: ${cause}`);

  const waitMs =
    error instanceof RetryLater
      ? Math.min(error.delayMs, LONGEST_ASKED_WAIT_MS)
      : Math.min(Math.round(ageMs / 4), LONGEST_WAIT_MS);
  return new RetryLater(cause, Math.max(waitMs, SHORTEST_WAIT_MS));
}
