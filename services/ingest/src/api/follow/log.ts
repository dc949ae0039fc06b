// Reads of a session's log, for routes that know nothing of pages.
import { type Answer, Refusal, type Session, type SessionIds } from '@recado/contracts';
import { present } from '../../users/generations.ts';
import type { ApiContext } from '../context.ts';

const EVENTS_PER_READ = 1_000;

export async function readPage(
  api: ApiContext,
  ids: SessionIds,
  after: number,
  limit: number = EVENTS_PER_READ,
): Promise<NonNullable<Answer<'session.read'>>> {
  const page = await api.bus.ask('session.read', { ...(await present(api, ids)), after, limit });
  if (!page) throw new Refusal('not-found', `Session not found: ${ids.session}`);
  return page;
}

export const countEvents = async (api: ApiContext, ids: SessionIds): Promise<number> =>
  (await readPage(api, ids, 0, 1)).lastSeq;

export async function readSession(api: ApiContext, ids: SessionIds): Promise<Session> {
  const events: Session['events'] = [];
  for (;;) {
    const { session, lastSeq } = await readPage(api, ids, events.length);
    events.push(...session.events);
    if (events.length >= lastSeq) return { ...session, events };
  }
}
