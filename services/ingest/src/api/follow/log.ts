// Reads of a session's log, for routes that know nothing of pages.
import { type Answer, Refusal, type Session, type SessionIds } from '@recado/contracts';
import { present } from '../../users/generations.ts';
import type { Door } from '../door.ts';

const EVENTS_PER_READ = 1_000;

export async function readPage(
  door: Door,
  ids: SessionIds,
  after: number,
  limit: number = EVENTS_PER_READ,
): Promise<NonNullable<Answer<'session.read'>>> {
  const page = await door.bus.ask('session.read', { ...(await present(door, ids)), after, limit });
  if (!page) throw new Refusal('not-found', `Session not found: ${ids.session}`);
  return page;
}

export const countEvents = async (door: Door, ids: SessionIds): Promise<number> =>
  (await readPage(door, ids, 0, 1)).lastSeq;

export async function readSession(door: Door, ids: SessionIds): Promise<Session> {
  const events: Session['events'] = [];
  for (;;) {
    const { session, lastSeq } = await readPage(door, ids, events.length);
    events.push(...session.events);
    if (events.length >= lastSeq) return { ...session, events };
  }
}
