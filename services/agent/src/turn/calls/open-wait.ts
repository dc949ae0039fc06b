// Opens and withdraws the waits for approvals and callbacks. Ingest stores each wait, and ends it with a new input.
import type { Awaited, CallWait, Exchange, JsonObject, WaitChange, WaitingCall } from '@recado/contracts';
import { callKey } from '../../events/build.ts';
import type { PreparedTool } from '../../tools/types.ts';
import { findApproval } from '../../waits/approvals.ts';
import type { Thread } from '../state/thread.ts';
import { untilIngestAnswers } from './ask-ingest.ts';
import { changeTime } from './effects.ts';

export const openApproval = (
  thread: Thread,
  exchange: Exchange,
  tool: PreparedTool,
  asked: { shown: JsonObject; text?: string },
): Promise<Awaited> =>
  openWait(thread, exchange, tool, {
    kind: 'approval',
    call: waitingCall(thread, exchange),
    ...asked,
    approver: tool.approver,
    afterSeq: thread.turn.lastSeq,
  });

export const openCallback = (thread: Thread, exchange: Exchange, tool: PreparedTool): Promise<Awaited> =>
  openWait(thread, exchange, tool, { kind: 'callback', call: waitingCall(thread, exchange) });

export const withdrawal = (kind: Awaited['kind'], exchange: Exchange): WaitChange => ({
  kind,
  name: callKey(exchange),
  changedAt: changeTime(),
});

function waitingCall({ turn, isMain, agent }: Thread, exchange: Exchange): WaitingCall {
  const { id, name, args } = exchange.call;
  const subAgent = isMain ? findApproval(turn.input, exchange)?.call.agent : agent.name;
  return { id: id ?? '', name, args, agent: subAgent };
}

/** Retries within this task. If the turn were resumed later, it could not know that the tool had not started. */
async function openWait(
  { turn }: Thread,
  exchange: Exchange,
  tool: PreparedTool,
  wait: CallWait,
): Promise<Awaited> {
  const { messageId, claims } = turn.input;
  const question = {
    ...turn.ref,
    name: callKey(exchange),
    messageId,
    wait: { ...wait, claims, appVersion: turn.app.version },
  };
  const { id } = await untilIngestAnswers(turn, () =>
    turn.bus.ask('wait.open', { ...question, dueAt: Date.now() + tool.waitMs }),
  ).catch((error: Error) => Promise.reject(new Error(`Not run. ${error.message}`)));
  return { kind: wait.kind, id };
}
