// The calls that do not end in their turn. Ingest keeps each wait, and ends it as an input of its own.
import {
  type Awaited,
  type CallWait,
  CONFIRMATION,
  canonicalJson,
  type Event,
  type Exchange,
  type JsonObject,
  Refusal,
  type WaitChange,
  type WaitingCall,
} from '@recado/contracts';
import pRetry from 'p-retry';
import { z } from 'zod';
import { repeatedCallId } from '../prompt/shown.ts';
import { changeTime } from '../tools/effects.ts';
import type { PreparedTool } from '../tools/prepare.ts';
import { resultOf } from '../tools/results.ts';
import { callKey } from './delegate.ts';
import { newEvent, stableId, voiceOf } from './events.ts';
import { callHook } from './hooks.ts';
import { patienceOf } from './patience.ts';
import type { Thread } from './thread.ts';
import type { Turn } from './turn.ts';

type Yes = Extract<Turn['input'], { kind: 'decision' }>;

/** What allows a tool to run is the input that its wait's row gave, and never anything in the log or the prompt. */
export function yesTo({ input }: Turn, { callEvent }: Exchange): Yes | undefined {
  const isItsCall = callEvent.id === repeatedCallId(stableId(input, 'first'));
  return input.kind === 'decision' && input.decision?.approved && isItsCall ? input : undefined;
}

/** Throws if the tool would now get other arguments than were shown, as after a change of its schema. */
export async function approvedArgs(tool: PreparedTool, { call, shown }: Yes): Promise<unknown> {
  // A default that differs each time is in `shown`, and a transformed argument only in the call.
  for (const given of [call.args, shown]) {
    const args = await tool.parse(given).catch(() => undefined);
    if (canonicalJson(resultOf(args)) === canonicalJson(shown)) return args;
  }
  throw new Error('Not run: the tool has changed since these arguments were approved.');
}

const Needed = z.boolean().describe('true or false');

export async function needsApproval(
  turn: Turn,
  { needsApproval }: PreparedTool,
  args: unknown,
): Promise<boolean> {
  if (typeof needsApproval === 'boolean') return needsApproval;
  return callHook(turn, 'needsApproval', Needed, (context) => needsApproval(args, context));
}

export const openApproval = (
  thread: Thread,
  exchange: Exchange,
  tool: PreparedTool,
  shown: JsonObject,
): Promise<Awaited> =>
  openWait(thread, exchange, tool, {
    kind: 'approval',
    call: waitingCall(thread, exchange),
    shown,
    approver: tool.approver,
  });

export const openCallback = (thread: Thread, exchange: Exchange, tool: PreparedTool): Promise<Awaited> =>
  openWait(thread, exchange, tool, { kind: 'callback', call: waitingCall(thread, exchange) });

/** ADK's request for a confirmation, and the actions of the interim response that follows it. */
export function confirmationRequest(
  exchange: Exchange,
  { name, approver }: PreparedTool,
  args: JsonObject,
  waitId: string,
): { event: Event; actions: JsonObject } {
  const id = exchange.call.id ?? '';
  const toolConfirmation = { hint: `${name} needs the approval of the ${approver}.`, confirmed: false };
  const functionCall = {
    id: waitId,
    name: CONFIRMATION,
    args: { originalFunctionCall: { id, name, args }, toolConfirmation },
  };
  return {
    event: { ...newEvent(voiceOf(exchange), 'model', [{ functionCall }]), longRunningToolIds: [waitId] },
    actions: { requestedToolConfirmations: { [id]: toolConfirmation }, skipSummarization: true },
  };
}

export const withdrawal = (kind: Awaited['kind'], exchange: Exchange): WaitChange => ({
  kind,
  name: callKey(exchange),
  changedAt: changeTime(),
});

function waitingCall({ turn, isMain, agent }: Thread, exchange: Exchange): WaitingCall {
  const { id, name, args } = exchange.call;
  return { id: id ?? '', name, args, agent: isMain ? yesTo(turn, exchange)?.call.agent : agent.name };
}

/** It waits for ingest in place: a turn that rested here could not know later that the tool had not started. */
async function openWait(
  { turn }: Thread,
  exchange: Exchange,
  tool: PreparedTool,
  wait: CallWait,
): Promise<Awaited> {
  const { messageId, claims } = turn.input;
  const question = { ...turn.ref, name: callKey(exchange), messageId, wait: { ...wait, claims } };
  const { id } = await pRetry(
    () => turn.bus.ask('wait.open', { ...question, dueAt: Date.now() + tool.waitMs }),
    {
      retries: Number.POSITIVE_INFINITY,
      maxTimeout: 5_000,
      maxRetryTime: patienceOf(turn.app),
      signal: turn.signal,
      shouldRetry: ({ error }) => error instanceof Refusal && error.code === 'unavailable',
    },
  ).catch((error: Error) => Promise.reject(new Error(`Not run. ${error.message}`)));
  return { kind: wait.kind, id };
}
