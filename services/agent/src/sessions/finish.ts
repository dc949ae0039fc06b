import { type Event, responsesOf, TEMPORARY_SESSION } from '@recado/contracts';
import { continueTrace, currentTrace, type PeriodicJob, sql, type Transaction } from '@recado/platform';
import { endConversation } from './conversations.ts';
import { readPage } from './log.ts';
import { AS_FOUND, lockSession, refOf, type SessionRow } from './store.ts';

const EVENTS_PER_FACT = 500;

/** Publishes the events that memory has not been sent yet, if there are any. */
export async function finishSession(tx: Transaction, key: string): Promise<void> {
  const session = await lockSession(tx, key);
  if (!session) return;
  await archive(tx, session, session.lastSeq);
  await endConversation(tx, session);
  if (session.idleAt !== null) await announceFinish(tx, session);
  await tx.run(sql`update agent_sessions set idle_at = null where key = ${key}`);
}

/** The last event's id tells one finish from the next, and is the same after a rebuild by replay. */
async function announceFinish(tx: Transaction, session: SessionRow): Promise<void> {
  const [last] = await readPage(tx, session.key, session.lastSeq - 1, 1);
  if (last) await tx.publish('session.ended', { ...refOf(session), lastEventId: last.id, at: Date.now() });
}

/** Ended turns are archived well before they fall out of a window of this size, so that load_memory finds them. */
export const isDueForArchive = (
  session: Pick<SessionRow, 'tokens' | 'archivedTokens'>,
  budget: number,
): boolean => session.tokens - session.archivedTokens > budget / 2;

export const archiveEndedTurns = (tx: Transaction, session: SessionRow): Promise<void> =>
  archive(tx, session, session.turnSeq === null ? session.lastSeq : session.turnSeq - 1);

async function archive(tx: Transaction, session: SessionRow, upToSeq: number): Promise<void> {
  const { key, archivedSeq } = session;
  if (archivedSeq >= upToSeq || session.sessionId.startsWith(TEMPORARY_SESSION)) return;

  for (let published = archivedSeq; published < upToSeq; ) {
    const page = await readPage(tx, key, published, Math.min(EVENTS_PER_FACT, upToSeq - published));
    const events = published + page.length < upToSeq ? upToLastMessage(page) : page;
    const finished = { ...refOf(session), firstSeq: published + 1, events };
    await continueTrace(session.trace ?? currentTrace(), () => tx.publish('session.finished', finished));
    published += events.length;
  }
  const tokensBeforeNext = sql`select tokens_before from agent_events where session = ${key} and seq = ${upToSeq + 1}`;
  await tx.run(sql`
    update agent_sessions set archived_seq = ${upToSeq}, archived_tokens = coalesce((${tokensBeforeNext}), tokens)
    where key = ${key}`);
}

/** Ends a page between two turns where it can, so that a call is archived with its result. */
function upToLastMessage(page: Event[]): Event[] {
  const last = page.findLastIndex((event) => event.author === 'user' && responsesOf(event).length === 0);
  return last > 0 ? page.slice(0, last) : page;
}

export const finishIdleSessions: PeriodicJob = {
  find: (db, notYetFound) =>
    db.all(
      sql`select ${AS_FOUND} from agent_sessions where idle_at <= ${Date.now()} and ${notYetFound(sql`agent_sessions.key`)}`,
    ),
  run: (task) =>
    task.complete(async (tx) => {
      const session = await lockSession(tx, task.data.lane);
      if (session?.idleAt && session.idleAt <= Date.now()) await finishSession(tx, session.key);
    }),
};
