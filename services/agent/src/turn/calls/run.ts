// One tool step: a round of calls. Whatever happens to a call, it gets exactly one response.
import { type Exchange, exchangesOf, type JsonObject } from '@recado/contracts';
import { callKey } from '../../events/build.ts';
import { APPROVED_BUT_NOT_RUN, LOOPED, noSuchTool, OUTCOME_UNKNOWN } from '../../tools/results.ts';
import type { PreparedTool } from '../../tools/types.ts';
import { approvedArgs, findApproval } from '../../waits/approvals.ts';
import { beforeTool, needsApproval } from '../middleware/hooks.ts';
import { tracedTool } from '../middleware/telemetry.ts';
import type { Thread } from '../state/thread.ts';
import { Call } from './call.ts';
import { type Converse, delegate } from './delegate.ts';
import { callIdentity, earlierExchange, wouldRepeat } from './loop-guard.ts';

const MAX_CALLS_AT_ONCE = 16;

/** Returns a call's response, or undefined if the turn was stopped or cancelled and the call stays open. */
type Start = () => JsonObject | Promise<JsonObject | undefined>;

/**
 * Starts the calls in order and lets them overlap. A call whose tool reads `context.state` finishes before the next
 * starts, so that they cannot overwrite each other's changes. A duplicate call waits for the original.
 */
export async function runCalls(thread: Thread, open: Exchange[], converse: Converse): Promise<void> {
  const { turn } = thread;
  const answers: Promise<void>[] = [];
  const running = new Set<string>();
  for (const exchange of open) {
    const identity = callIdentity(exchange.call);
    if (running.has(identity) || running.size === MAX_CALLS_AT_ONCE) {
      await Promise.allSettled(answers);
      running.clear();
    }
    while (turn.state.holder) await turn.state.holder;
    const tools = await thread.tools(findApproval(turn.input, exchange)?.call.agent);
    const call = new Call(
      thread,
      exchange,
      tools.find(({ name }) => name === exchange.call.name),
    );
    const start = await chooseAnswer(call, tools, converse).catch(
      (error: unknown) => () => call.refusal(error),
    );
    while (turn.state.holder) await turn.state.holder;
    if (turn.signal.aborted) break;

    turn.startedCalls.add(callKey(exchange));
    const answered = tracedTool(
      thread,
      { call: exchange.call, isKnown: call.tool !== undefined },
      start,
    ).then((response) => response && call.respond(response));
    // A failure is rethrown below, after the other calls have their responses. Left open, they would count as interrupted.
    answered.catch(() => {});
    answers.push(answered);
    running.add(identity);
    if (call.tookState) turn.state.holdUntil(answered);
  }
  await Promise.allSettled(answers);
  turn.throwIfStopped();
  await Promise.all(answers);
}

/** What answers the call: its tool, a sub-agent, a request for approval, or the reason why none of them does. */
async function chooseAnswer(call: Call, tools: PreparedTool[], converse: Converse): Promise<Start> {
  const { thread, exchange, tool } = call;
  const { turn } = thread;
  const approval = findApproval(turn.input, exchange);
  const mayHaveRun = turn.predatesResume(exchange.callEvent) && !tool?.idempotent;
  if (mayHaveRun && (approval || !tool?.needsApproval)) return () => OUTCOME_UNKNOWN;
  if (!tool) {
    if (approval) return () => APPROVED_BUT_NOT_RUN.tool_missing;
    return () => noSuchTool(exchange.call.name, tools);
  }
  // What was approved was shown by another version's tool, which can no longer run.
  if (approval && turn.app.version && (turn.input.appVersion ?? turn.app.version) !== turn.app.version)
    return () => APPROVED_BUT_NOT_RUN.tool_changed;
  const earlier = earlierExchange(exchange.call, tool.idempotent, turn.events);
  if (earlier) return call.answerAsBefore(earlier);
  if (wouldRepeat(exchange.call, exchangesOf(thread.events))) return () => LOOPED;

  const zone = turn.timeZone;
  const args = await (approval ? approvedArgs(tool, approval, zone) : tool.parse(exchange.call.args, zone));
  const replaced = await beforeTool(turn, tool.name, args);
  if (replaced) return call.answerByHook(replaced);
  if (!approval && (await needsApproval(turn, tool, args))) return call.awaitApproval(tool, args);
  if (mayHaveRun) return () => OUTCOME_UNKNOWN;

  const agent = tool.subAgent;
  if (agent) return () => delegate(thread, exchange, { ...(args as { request: string }), agent, converse });
  if (tool.deferred) await call.awaitCallback(tool);
  return () => call.run(tool, args);
}
