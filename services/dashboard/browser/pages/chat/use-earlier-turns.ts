import type { SessionIds } from '@recado/contracts';
import { useEffect, useState } from 'preact/hooks';
import type { TimelinePage, Turn } from '../../../src/views/index.ts';
import { get } from '../../lib/api.ts';
import { queryString } from '../../lib/route.ts';

interface EarlierTurns {
  turns: Turn[];
  error?: string;
  /** Missing once the session's start is shown. */
  showMore?(): void;
}

/** The pages from `upTo` back to the one that holds the event number `from`, as one page. */
async function readBack(ids: SessionIds, upTo: number, from: number): Promise<TimelinePage> {
  const page = await get('/api/timeline', { ...ids, upTo: `${upTo}` });
  if (!page.earlier || page.earlier < from) return page;
  const before = await readBack(ids, page.earlier, from);
  return { ...before, turns: [...before.turns, ...page.turns] };
}

/** The turns before the latest page, as far back as the reader has asked. That page moves on as the session grows. */
export function useEarlierTurns(ids: SessionIds, latest?: TimelinePage): EarlierTurns {
  const session = queryString(ids);
  const [wanted, setWanted] = useState<{ session: string; from: number }>();
  const [read, setRead] = useState<{ session: string; page?: TimelinePage; error?: string }>();
  const upTo = latest?.earlier;

  useEffect(() => {
    if (!upTo || wanted?.session !== session) return;
    let isCurrent = true;
    readBack(ids, upTo, wanted.from).then(
      (page) => isCurrent && setRead({ session, page }),
      ({ message: error }: Error) =>
        isCurrent && setRead((old) => ({ ...(old?.session === session && old), session, error })),
    );
    return () => {
      isCurrent = false;
    };
  }, [session, upTo, wanted]);

  const { page, error } = (upTo && read?.session === session && read) || {};
  const from = page ? page.earlier : upTo;
  return {
    turns: page?.turns.filter(({ id }) => !latest?.turns.some((turn) => turn.id === id)) ?? [],
    error,
    showMore: from ? () => setWanted({ session, from }) : undefined,
  };
}
