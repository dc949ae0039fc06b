// After a database is restored from a backup, inputs come again whose turns have ended. None of them may run twice.
import { type Input, keptIdOf, marksOf, sessionKey } from '@recado/contracts';
import { RetryLater, type ServiceContext } from '@recado/platform';
import { stableId } from './events/build.ts';
import { buildOutcome } from './events/outcome.ts';
import { findEvent } from './sessions/log.ts';
import type { InputTask } from './turn/state/commits.ts';

/** An input this new cannot come from a backup, so ingest is not asked about it. */
const FRESH_MS = 2_000;
/** For this long after starting, the agent waits if ingest does not answer. Later, turns go on without the answer. */
const STARTING_SECONDS = 20;

/** Asks ingest whether the input has already ended, as it may have if the agent's database was restored from a backup. */
export async function withKnownEnding({ data, fact }: InputTask, { bus }: ServiceContext): Promise<Input> {
  const isFresh = fact.attempts === 1 && Date.now() - fact.receivedAt < FRESH_MS;
  if (isFresh || !('messageId' in data) || data.ended) return data;
  const { app, user, session, generation, messageId, seq } = data;
  const known = await bus
    .ask('input.ended', { app, user, session, generation, messageId, seq }, FRESH_MS)
    .catch(() => {
      if (process.uptime() < STARTING_SECONDS)
        throw new RetryLater('Ingest must first say whether this input has ended', FRESH_MS / 4);
    });
  return { ...data, ...known };
}

/** A restored ingest may resend an input whose turn has ended. If so, this publishes the logged outcome and returns true. */
export async function answerFromLog(task: InputTask, input: Input, { db }: ServiceContext): Promise<boolean> {
  if (!('messageId' in input) || input.ended) return false;
  if (input.kind !== 'decision' && input.kind !== 'callback' && !(input.seq < task.fact.nextSeq))
    return false;
  const { app, user, session, generation, messageId } = input;
  for (const id of [messageId, keptIdOf(messageId)]) {
    const last = await findEvent(db, sessionKey(input), stableId({ ...input, messageId: id }, 'last'));
    if (!last) continue;
    const { status = 'answered', error } = marksOf(last.event);
    const outcome = buildOutcome([last.event], { status, error });
    await task.complete((tx) =>
      tx.publish('turn.ended', { app, user, session, generation, messageId, outcome }),
    );
    return true;
  }
  return false;
}
