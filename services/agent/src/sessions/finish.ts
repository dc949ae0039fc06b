import { type Event, responsesOf } from '@recado/contracts';
import { type Chore, type ServiceContext, type Statement, sql, type Transaction } from '@recado/platform';
import { readPage } from './log.ts';
import { lockSession, refOf } from './store.ts';

const EVENTS_PER_FACT = 500;

/** Tells memory the events that it has not been told yet. With none, it changes nothing. */
export async function finishSession(tx: Transaction, key: string): Promise<void> {
  const session = await lockSession(tx, key);
  if (!session) return;

  for (let told = session.archivedSeq; told < session.lastSeq; ) {
    const page = await readPage(tx, key, told, EVENTS_PER_FACT);
    const events = told + page.length < session.lastSeq ? upToLastMessage(page) : page;
    await tx.tell('session.finished', { ...refOf(session), firstSeq: told + 1, events });
    told += events.length;
  }
  await tx.run(sql`
    update agent_sessions set archived_seq = last_seq, archived_tokens = tokens, idle_at = null where key = ${key}`);
}

/** Ends a page between two turns where it can, so that a call is archived with its result. */
function upToLastMessage(page: Event[]): Event[] {
  const last = page.findLastIndex((event) => event.author === 'user' && responsesOf(event).length === 0);
  return last > 0 ? page.slice(0, last) : page;
}

export function finishIdleSessions({ db, mailbox }: ServiceContext): Chore {
  const oneIdle = (): Statement => sql`select key from agent_sessions where idle_at <= ${Date.now()} limit 1`;
  return {
    isDue: async () => (await db.first(oneIdle())) !== undefined,
    run: () =>
      mailbox.transaction(async (tx) => {
        const idle = await tx.first<{ key: string }>(sql`${oneIdle()} for update skip locked`);
        if (idle) await finishSession(tx, idle.key);
        return idle !== undefined;
      }),
  };
}
