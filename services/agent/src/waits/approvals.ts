// How an approval is asked for in the log, and what lets the approved call run.
import {
  CONFIRMATION,
  canonicalJson,
  type Event,
  type Exchange,
  type JsonObject,
  type Part,
  type TurnInput,
} from '@recado/contracts';
import { newEvent, stableId, voiceOf } from '../events/build.ts';
import { resultOf } from '../tools/results.ts';
import type { PreparedTool } from '../tools/types.ts';
import { repeatedCallId } from './resumed-call.ts';

type Yes = Extract<TurnInput, { kind: 'decision' }>;

/** What allows a tool to run is the input that its wait's row gave, and never anything in the log or the prompt. */
export function yesTo(input: TurnInput, { callEvent }: Exchange): Yes | undefined {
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

export const isConfirmation = ({ functionCall, functionResponse }: Part): boolean =>
  (functionCall ?? functionResponse)?.name === CONFIRMATION;
