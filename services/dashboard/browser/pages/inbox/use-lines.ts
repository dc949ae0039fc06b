import type { ConversationLine, SessionIds } from '@recado/contracts';
import { useEffect, useState } from 'preact/hooks';
import { get } from '../../lib/api.ts';
import { useCounter } from '../../lib/use-counter.ts';

const EVENTS_AT_ONCE = 100;
const RETRY_MS = 3_000;

/** The lines of the events after number `after`, up to number `upTo`. */
interface Read {
  after: number;
  upTo: number;
  lines: ConversationLine[];
}

interface Lines {
  lines?: ConversationLine[];
  /** Whether they reach the end of the log. */
  isWhole: boolean;
  showEarlier?(): void;
}

/** Reads each event of the log once, since one may hold a large file. It starts at the end. */
export function useLines(ids: SessionIds, lastSeq: number): Lines {
  const [start, setStart] = useState(Math.max(0, lastSeq - EVENTS_AT_ONCE));
  const [read, setRead] = useState<Read>();
  const [failures, tryAgain] = useCounter();
  const known = read && read.upTo <= lastSeq ? read : { after: lastSeq, upTo: lastSeq, lines: [] };

  useEffect(() => {
    const isEarlier = start < known.after;
    const after = isEarlier ? Math.max(start, known.after - EVENTS_AT_ONCE) : known.upTo;
    const upTo = isEarlier ? known.after : Math.min(lastSeq, after + EVENTS_AT_ONCE);
    if (after === upTo) return void (read !== known && setRead(known));
    let wanted = true;
    let timer = 0;
    get('/api/inbox/lines', { ...ids, after: `${after}`, upTo: `${upTo}` }).then(
      (lines) =>
        wanted &&
        setRead(
          isEarlier
            ? { ...known, after, lines: [...lines, ...known.lines] }
            : { ...known, upTo, lines: [...known.lines, ...lines] },
        ),
      () => {
        if (wanted) timer = window.setTimeout(tryAgain, RETRY_MS);
      },
    );
    return () => {
      wanted = false;
      clearTimeout(timer);
    };
  }, [read, start, lastSeq, failures]);

  return {
    lines: read && known.lines,
    isWhole: read?.upTo === lastSeq,
    showEarlier: start > 0 ? () => setStart(Math.max(0, start - EVENTS_AT_ONCE)) : undefined,
  };
}
