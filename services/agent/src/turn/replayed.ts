import type { Outcome } from '@recado/contracts';
import { newEvent } from '../events/build.ts';
import type { Ending } from '../events/outcome.ts';
import type { Turn } from './state/turn.ts';

const REFUSED_TURNS = ['prompt_blocked', 'model_rejected', 'hook_failed'];

/** The ending of a turn that is missing from the log, from the outcome that ingest stored. Its steps do not run again. */
export function replayedEnding({ origin, input }: Turn, { status, reply, error, usage }: Outcome): Ending {
  const said = newEvent(origin, 'model', reply ? [{ text: reply.text }] : []);
  return {
    status,
    error: error?.code,
    answer: { ...said, timestamp: input.receivedAt / 1000 },
    marks: {
      usage,
      attachments: reply?.attachments,
      refused: REFUSED_TURNS.includes(error?.code ?? '') ? 'turn' : undefined,
    },
  };
}
