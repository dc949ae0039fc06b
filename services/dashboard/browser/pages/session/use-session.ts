import type { SessionIds } from '@recado/contracts';
import type { Progress, TimelinePage } from '../../../src/views/index.ts';
import { useView, type View } from '../../lib/use-view.ts';

/** Progress is small, and is asked for often. The timeline is read again only when the log has grown. */
export function useSession(
  ids: SessionIds,
  upTo?: string,
): { progress: View<Progress>; timeline: View<TimelinePage> } {
  const progress = useView('/api/session', ids, { everyMs: 700 });
  const timeline = useView(
    '/api/timeline',
    { ...ids, upTo },
    { version: upTo ?? progress.data?.agent?.lastSeq },
  );
  return { progress, timeline };
}
