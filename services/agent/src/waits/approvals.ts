// How an approval is asked for in the log, and what lets the approved call run.
import {
  CONFIRMATION,
  canonicalJson,
  type Event,
  type Exchange,
  exchangesOf,
  isJsonObject,
  type JsonObject,
  type Part,
  type TurnInput,
} from '@recado/contracts';
import { callOrigin, newEvent, stableId } from '../events/build.ts';
import { APPROVED_BUT_NOT_RUN, toResult } from '../tools/results.ts';
import type { PreparedTool } from '../tools/types.ts';
import { repeatedCallId } from './resumed-call.ts';

type ApprovedInput = Extract<TurnInput, { kind: 'decision' }>;

/** The decision that approves this call, if any. Only the turn's input can approve: text in the log or prompt never does. */
export function findApproval(input: TurnInput, { callEvent }: Exchange): ApprovedInput | undefined {
  const isItsCall = callEvent.id === repeatedCallId(stableId(input, 'first'));
  return input.kind === 'decision' && input.decision?.approved && isItsCall ? input : undefined;
}

/** Throws if the tool would now get other arguments than the approver saw, as after a change of its schema. */
export async function approvedArgs(
  tool: PreparedTool,
  { call, shown }: ApprovedInput,
  timeZone: string,
): Promise<unknown> {
  // Either may match: `shown` keeps a default that differs each time, and `call.args` a value before its transform.
  for (const given of [call.args, shown]) {
    const args = await tool.parse(given, timeZone).catch(() => undefined);
    if (canonicalJson(toResult(args)) === canonicalJson(shown)) return args;
  }
  throw new Error(APPROVED_BUT_NOT_RUN.tool_changed.error);
}

/** If the turn's input approved a call that could not run: its tool, and the error code that says why. */
export function unrunApproval(
  input: TurnInput,
  events: Event[],
): { tool: string; error: string } | undefined {
  if (input.kind !== 'decision') return undefined;
  const { response } = exchangesOf(events).find((exchange) => findApproval(input, exchange)) ?? {};
  const said = isJsonObject(response?.response) && response.response.error;
  const [error] = Object.entries(APPROVED_BUT_NOT_RUN).find(([, { error }]) => error === said) ?? [];
  return error ? { tool: input.call.name, error } : undefined;
}

/** ADK's request for a confirmation, and the actions of the interim response that follows it. */
export function confirmationRequest(
  exchange: Exchange,
  { name, approver }: PreparedTool,
  { shown: args, text }: { shown: JsonObject; text?: string },
  waitId: string,
): { event: Event; actions: JsonObject } {
  const id = exchange.call.id ?? '';
  const toolConfirmation = {
    hint: text ?? `${name} needs the approval of the ${approver}.`,
    confirmed: false,
  };
  const functionCall = {
    id: waitId,
    name: CONFIRMATION,
    args: { originalFunctionCall: { id, name, args }, toolConfirmation },
  };
  return {
    event: { ...newEvent(callOrigin(exchange), 'model', [{ functionCall }]), longRunningToolIds: [waitId] },
    actions: { requestedToolConfirmations: { [id]: toolConfirmation }, skipSummarization: true },
  };
}

export const isConfirmation = ({ functionCall, functionResponse }: Part): boolean =>
  (functionCall ?? functionResponse)?.name === CONFIRMATION;
