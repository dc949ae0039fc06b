// Reads of a session's log, for routes that know nothing of pages.
import { Refusal, type Session, type SessionIds, type SessionRef } from '@recado/contracts';
import { SMALL_BYTES } from '@recado/platform';
import type { Reserve } from '@recado/platform/http/responses';
import { type LogPage, nextPageBytes, readPage } from '@recado/platform/http/session-log';
import { withGeneration } from '../../users/generations.ts';
import type { ApiContext } from '../context.ts';

/** For a `catch`: a session that does not exist gives undefined. */
export function unlessMissing(error: unknown): undefined {
  if (!(error instanceof Refusal && error.code === 'not-found')) throw error;
}

export async function countEvents(api: ApiContext, ids: SessionIds): Promise<number> {
  const question = { ...(await withGeneration(api, ids)), after: 0, limit: 1, maxBytes: 0, omitsState: true };
  return (await readPage(api.bus, question)).lastSeq;
}

/** A session with its state, and with as many of its events as need no reservation. */
export const readStart = ({ bus }: ApiContext, ref: SessionRef, after = 0, limit = 1_000): Promise<LogPage> =>
  readPage(bus, { ...ref, after, limit, maxBytes: SMALL_BYTES });

/** One page, for a route that needs it all at once. Its room stays reserved until the response ends. */
export async function readAtOnce(
  api: ApiContext,
  ids: SessionIds,
  reserve: Reserve,
  { after, limit, maxBytes }: { after: number; limit: number; maxBytes: number },
): Promise<LogPage> {
  const ref = await withGeneration(api, ids);
  const start = await readStart(api, ref, after, limit);
  if (start.leftOut.bytes === 0) return start;
  const bytes = SMALL_BYTES + nextPageBytes(start, maxBytes);
  await reserve(bytes);
  return readPage(api.bus, { ...ref, after, limit, maxBytes: bytes });
}

export async function readWhole(api: ApiContext, ids: SessionIds, reserve: Reserve): Promise<Session> {
  const all = { after: 0, limit: 2 ** 30, maxBytes: Number.POSITIVE_INFINITY };
  return (await readAtOnce(api, ids, reserve, all)).session;
}
