import type { SessionIds } from '@recado/contracts';
import type { Progress, TimelinePage, Turn, UpcomingInput } from '../../../src/views/index.ts';
import { useView, type View } from '../../lib/use-view.ts';

export interface Session {
  progress: View<Progress>;
  timeline: View<TimelinePage>;
  turns: Turn[];
  running?: Turn;
  /** Inputs that are accepted and not yet in a turn. A long queue is cut to its first inputs. */
  queued: UpcomingInput[];
  kept: UpcomingInput[];
  /** The last message of the turn that is running, or the one that is next to have a turn. */
  current?: string;
  isLoaded: boolean;
}

/** Polls the small progress view often, and reloads the other views only when it changes. */
export function useSession(ids: SessionIds, upTo?: string): Session {
  const progress = useView('/api/session', ids, { everyMs: 700 });
  const { agent, ingest } = progress.data ?? {};
  const timeline = useView('/api/timeline', { ...ids, upTo }, { version: upTo ?? agent?.lastSeq });
  const version = [ingest?.pending, ingest?.outcome?.status, agent?.lastSeq, agent?.handedOff].join();
  const upcoming = useView('/api/session/upcoming', ids, { version });

  const turns = timeline.data?.turns ?? [];
  const { pending = [], kept = [] } = (upTo ? undefined : upcoming.data) ?? {};
  const messagesOf = ({ messageId, merged }: Turn): unknown[] => [
    messageId,
    ...merged.map((one) => one.messageId),
  ];
  const logged = new Set(turns.flatMap(messagesOf));
  const last = turns.at(-1);
  const running = !upTo && agent?.inTurn && !last?.status ? last : undefined;
  const inTurn = pending.findLast(({ messageId }) => running && messagesOf(running).includes(messageId));
  return {
    progress,
    timeline,
    turns,
    running,
    queued: pending.filter(({ messageId }) => !logged.has(messageId)),
    kept,
    current: (inTurn ?? pending[0])?.messageId,
    isLoaded: [progress, timeline, upcoming].every(({ data, error }) => data ?? error),
  };
}
