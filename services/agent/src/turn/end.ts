// A turn's last commit: it logs the last event, publishes the outcome of each input that it took, and closes them.
import {
  type Event,
  type Exchange,
  exchangesOf,
  isFromSubAgent,
  marked,
  marksOf,
  sumOf,
  UNKNOWN_CHANNEL,
  type WaitChange,
} from '@recado/contracts';
import { callKey, lastEvent, responseEvent, stableId } from '../events/build.ts';
import { measureTurn } from '../events/measure.ts';
import {
  buildOutcome,
  type Ending,
  filesIn,
  interimReplies,
  withoutUnaskedApology,
} from '../events/outcome.ts';
import { unmetQuestion } from '../events/question.ts';
import { changeHandoff } from '../sessions/handoff.ts';
import type { Happening } from '../sessions/handoff-state.ts';
import { requestSummary } from '../sessions/summaries.ts';
import { NOT_STARTED, OUTCOME_UNKNOWN } from '../tools/results.ts';
import { withdrawal } from './calls/open-wait.ts';
import { turnsEnded } from './middleware/telemetry.ts';
import type { Turn } from './state/turn.ts';

export async function end(turn: Turn, given: Ending): Promise<void> {
  const { ref, input, sinceInput, screening } = turn;
  const ending = input.ended ? given : withoutUnaskedApology(turn.events, given);
  const { messageId } = input;
  const { status, error } = ending;
  const said = lastEvent(turn.origin, ending);
  const usage = ending.marks?.usage ?? sumOf([...sinceInput, said].map((event) => marksOf(event).spent));
  const appVersion = input.ended ? input.ended.outcome?.appVersion : turn.app.version;
  const refused = screening?.verdict === 'failed' ? 'turn' : undefined;
  // A failed turn's files go out with its retry.
  const files = status === 'failed' || status === 'cancelled' ? [] : filesIn(turn.events);
  const last = marked(
    { ...said, id: stableId(input, 'last'), turnComplete: true },
    { messageId, appVersion, usage, refused, attachments: files.length > 0 ? files : undefined },
  );

  const isCancelled = status === 'cancelled';
  // A message that came after the cancellation has a turn of its own.
  const merged = turn.merged.slice(
    0,
    isCancelled ? Math.max(0, turn.cancellation.upToSeq - input.seq) : undefined,
  );
  const changes = isCancelled
    ? exchangesOf(turn.events).flatMap((exchange) => withdrawalsOf(turn, exchange))
    : [];
  const outcome = buildOutcome([...turn.events, last], ending);
  const written = interimReplies(sinceInput);
  const inHandoff = happeningInHandoff(turn, ending);
  const { channel = UNKNOWN_CHANNEL } = input;
  const facts = {
    app: ref.app,
    channel,
    version: appVersion,
    merged: merged.length,
    isDecision: input.kind === 'decision',
  };
  const closing = [...closeOpenCalls(turn), last];
  // A replayed turn was measured when it first ended.
  const measured = input.ended
    ? undefined
    : measureTurn(facts, [...sinceInput, ...closing], turn.conversation);

  await turn.complete(
    closing,
    { cause: ending.cause, upToSeq: input.seq + merged.length, ...measured },
    async (tx, session) => {
      if (inHandoff) await changeHandoff(tx, session, inHandoff, { channel, version: appVersion });
      if (!measured) return;
      tx.measure(...measured.measurements);
      if (turn.app.budget) tx.afterCommit(() => turn.context.spending.add(ref.app, usage?.cost));
      await tx.publish('turn.ended', {
        ...ref,
        messageId,
        outcome,
        question: unmetQuestion(turn.events, status),
        written: written.length > 0 ? written : undefined,
        verdict: screening?.verdict === 'passed' ? undefined : screening?.verdict,
      });
      for (const id of merged) {
        const itsOutcome = isCancelled ? { status } : { status: 'merged' as const, mergedInto: messageId };
        await tx.publish('turn.ended', { ...ref, messageId: id, outcome: { ...itsOutcome, appVersion } });
      }
      if (changes.length > 0) await tx.publish('waits.changed', { ...ref, changes });
      await requestSummary(tx, ref, turn.app);
    },
  );
  if (!input.ended) turnsEnded.inc({ app: turn.app.name, status });
  turn.log.info({ status, error }, 'the turn ended');
}

/** What the turn means to a hand-off, if it starts one or takes place during one. */
function happeningInHandoff({ input, handedOff, screening }: Turn, ending: Ending): Happening | undefined {
  const { seq, receivedAt, claims, ended } = input;
  if (input.kind === 'reply')
    return handedOff ? { act: 'person_wrote', seq, at: receivedAt, by: input.author } : undefined;
  if (ending.status !== 'handed_off') return undefined;
  return {
    act: 'user_wrote',
    seq,
    at: handedOff || ended ? receivedAt : Date.now(),
    reason: ending.handoffReason ?? ended?.outcome?.handoffReason,
    message: (screening?.verdict ?? 'passed') === 'passed' ? { claims } : undefined,
  };
}

/** An earlier task may have started a call, and so may the turn that a replay stands for. */
const mayHaveRun = (turn: Turn, exchange: Exchange): boolean =>
  turn.startedCalls.has(callKey(exchange)) ||
  turn.predatesResume(exchange.callEvent) ||
  turn.input.ended !== undefined;

/** A cancel withdraws a call's approval, and its callback if the tool that would call back has not started. */
function withdrawalsOf(turn: Turn, exchange: Exchange): WaitChange[] {
  const { responseEvent } = exchange;
  if (responseEvent) return marksOf(responseEvent).awaits ? [withdrawal('approval', exchange)] : [];
  const kinds = mayHaveRun(turn, exchange) ? (['approval'] as const) : (['approval', 'callback'] as const);
  return kinds.map((kind) => withdrawal(kind, exchange));
}

/** A response for each call that has none. A sub-agent's calls are closed before the call that it was answering. */
const closeOpenCalls = (turn: Turn): Event[] =>
  exchangesOf(turn.events)
    .filter(({ response }) => !response)
    .sort((a, b) => Number(isFromSubAgent(b.callEvent)) - Number(isFromSubAgent(a.callEvent)))
    .map((exchange) => responseEvent(exchange, mayHaveRun(turn, exchange) ? OUTCOME_UNKNOWN : NOT_STARTED));
