// A turn's last commit: it logs the last event, publishes the outcome of each input that it took, and closes them.
import { type Event, exchangesOf, isFromSubAgent, marked, marksOf, sumOf } from '@recado/contracts';
import { lastEvent, responseEvent, stableId } from '../events/build.ts';
import { buildOutcome, type Ending, interimReplies } from '../events/outcome.ts';
import { requestSummary } from '../sessions/summaries.ts';
import { OUTCOME_UNKNOWN } from '../tools/results.ts';
import { withdrawal } from './calls/open-wait.ts';
import { turnsEnded } from './middleware/telemetry.ts';
import type { Turn } from './state/turn.ts';

export async function end(turn: Turn, ending: Ending): Promise<void> {
  const { ref, input, sinceInput } = turn;
  const { messageId } = input;
  const { status, error } = ending;
  const said = lastEvent(turn.origin, ending);
  const usage = ending.marks?.usage ?? sumOf([...sinceInput, said].map((event) => marksOf(event).spent));
  const last = marked({ ...said, id: stableId(input, 'last'), turnComplete: true }, { messageId, usage });

  const isCancelled = status === 'cancelled';
  // A message that came after the cancellation has a turn of its own.
  const merged = turn.merged.slice(
    0,
    isCancelled ? Math.max(0, turn.cancellation.upToSeq - input.seq) : undefined,
  );
  const changes = (isCancelled ? exchangesOf(turn.events) : [])
    .filter(({ responseEvent }) => !responseEvent || marksOf(responseEvent).awaits)
    .map((exchange) => withdrawal('approval', exchange));
  const outcome = buildOutcome([...turn.events, last], ending);
  const written = interimReplies(sinceInput);

  await turn.complete(
    [...closeOpenCalls(turn.events), last],
    ending,
    input.seq + merged.length,
    async (tx) => {
      if (input.ended) return;
      await tx.publish('turn.ended', {
        ...ref,
        messageId,
        outcome,
        written: written.length > 0 ? written : undefined,
      });
      for (const id of merged) {
        const itsOutcome = isCancelled ? { status } : { status: 'merged' as const, mergedInto: messageId };
        await tx.publish('turn.ended', { ...ref, messageId: id, outcome: itsOutcome });
      }
      if (changes.length > 0) await tx.publish('waits.changed', { ...ref, changes });
      await requestSummary(tx, ref, turn.app);
    },
  );
  if (!input.ended) turnsEnded.inc({ app: turn.app.name, status });
  turn.log.info({ status, error }, 'the turn ended');
}

/** A response for each call that has none. A sub-agent's calls are closed before the call that it was answering. */
const closeOpenCalls = (events: Event[]): Event[] =>
  exchangesOf(events)
    .filter(({ response }) => !response)
    .sort((a, b) => Number(isFromSubAgent(b.callEvent)) - Number(isFromSubAgent(a.callEvent)))
    .map((exchange) => responseEvent(exchange, OUTCOME_UNKNOWN));
