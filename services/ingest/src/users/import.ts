import { type Event, Pieces, type SavedSession, timedEvents, type UserIds, userKey } from '@recado/contracts';
import type { ServiceContext } from '@recado/platform';
import { markUsed } from '../inputs/order.ts';

/** Publishes the sessions for memory, in pieces. All of them are accepted, or none. */
export function importSessions(
  { store }: ServiceContext,
  user: UserIds,
  sessions: SavedSession[],
  after: number,
): Promise<void> {
  const now = Date.now() / 1000;
  const cut = sessions.map((session) => ({ ...session, pieces: splitEvents(timedEvents(session, now)) }));

  return store.writeAsCurrent(userKey(user), async (tx, generation) => {
    for (const { id: session, state, lastUpdateTime, pieces } of cut) {
      await markUsed(tx, { ...user, session });
      let firstSeq = after + 1;
      for (const events of pieces) {
        const head = events === pieces.at(-1) ? { state, lastUpdateTime } : undefined;
        await tx.publish('session.imported', { ...user, generation, session, firstSeq, events, head });
        firstSeq += events.length;
      }
    }
  });
}

function splitEvents(events: Event[]): Event[][] {
  const pieces = new Pieces<Event>();
  return [...events.map((event) => pieces.add(event)).filter((piece) => piece !== undefined), pieces.rest()];
}
