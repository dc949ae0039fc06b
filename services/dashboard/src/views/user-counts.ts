// Counts what is stored about a user, so that the page can say what an export or an erasure covers.
import type { UserIds, UserRef } from '@recado/contracts';
import type { Bus } from '@recado/platform';
import { tryAsk } from './try-ask.ts';

/** A count is null if its service does not answer. */
export interface UserCounts {
  messages: number;
  waits: number;
  sessions: number | null;
  stateKeys: number | null;
  archives: number | null;
  profileEntries: number | null;
}

const PAGE = 1_000;

export async function readUserCounts(bus: Bus, ids: UserIds): Promise<UserCounts> {
  const user = await bus.ask('user.present', ids);
  const [counts, sessions, shared, archives, profile] = await Promise.all([
    bus.ask('user.count', ids),
    countSessions(bus, user),
    tryAsk(bus, 'user.state', user),
    tryAsk(bus, 'archive.list', user),
    tryAsk(bus, 'profile.read', { ...user, history: true }),
  ]);
  return {
    ...counts,
    sessions,
    stateKeys: shared ? Object.keys(shared.state).length : null,
    archives: archives?.length ?? null,
    profileEntries: profile?.entries.length ?? null,
  };
}

async function countSessions(bus: Bus, user: UserRef, after = 0, before = 0): Promise<number | null> {
  const page = await tryAsk(bus, 'session.list', { ...user, after, limit: PAGE });
  if (!page) return null;
  const count = before + page.sessions.length;
  return page.next === undefined ? count : countSessions(bus, user, page.next, count);
}
