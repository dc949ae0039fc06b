// One step with the tools. Whatever happens to a call, it gets exactly one response.
import { type Exchange, exchangesOf, type JsonObject } from '@recado/contracts';
import { LOOPED, OUTCOME_UNKNOWN } from '../../tools/results.ts';
import type { PreparedTool } from '../../tools/types.ts';
import { approvedArgs, yesTo } from '../../waits/approvals.ts';
import { beforeTool, needsApproval } from '../middleware/hooks.ts';
import { tracedTool } from '../middleware/telemetry.ts';
import type { Thread } from '../state/thread.ts';
import { Call } from './call.ts';
import { type Converse, delegate } from './delegate.ts';
import { earlierResponse, identityOf, wouldRepeat } from './loop-guard.ts';

const MAX_CALLS_AT_ONCE = 16;

/** Gives a call's response, or nothing if the call has one by now, or stays open for the next task or the turn's end. */
type Start = () => JsonObject | Promise<JsonObject | undefined>;

/**
 * Starts the calls in order and lets them overlap. A call whose tool takes `state` finishes before any other
 * of the turn starts, so that two of them never overwrite each other. A copy of a call waits for the original.
 */
export async function runCalls(thread: Thread, open: Exchange[], converse: Converse): Promise<void> {
  const { turn } = thread;
  const answers: Promise<void>[] = [];
  const running = new Set<string>();
  for (const exchange of open) {
    const identity = identityOf(exchange.call);
    if (running.has(identity) || running.size === MAX_CALLS_AT_ONCE) {
      await Promise.allSettled(answers);
      running.clear();
    }
    while (turn.state.holder) await turn.state.holder;
    const tools = await thread.tools(yesTo(turn.input, exchange)?.call.agent);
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

    const answered = tracedTool(
      thread,
      { call: exchange.call, isKnown: call.tool !== undefined },
      start,
    ).then((response) => response && call.respond(response));
    // A failure is heard below, once the other calls have their responses: left open, they would count as interrupted.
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
  const yes = yesTo(turn.input, exchange);
  const mayHaveRun = turn.inherited(exchange.callEvent) && !tool?.idempotent;
  if (mayHaveRun && (yes || !tool?.needsApproval)) return () => OUTCOME_UNKNOWN;
  if (!tool) {
    const names = tools.map(({ name }) => name).join(', ');
    return () => ({ error: `There is no tool named "${exchange.call.name}". The tools are: ${names}.` });
  }
  const earlier = earlierResponse(exchange.call, tool.idempotent, turn.events);
  if (earlier) return () => earlier;
  if (wouldRepeat(exchange.call, exchangesOf(thread.events))) return () => LOOPED;

  const args = await (yes ? approvedArgs(tool, yes) : tool.parse(exchange.call.args));
  const replaced = await beforeTool(turn, tool.name, args);
  if (replaced) return () => replaced;
  if (!yes && (await needsApproval(turn, tool, args))) return call.awaitApproval(tool, args);
  if (mayHaveRun) return () => OUTCOME_UNKNOWN;

  const agent = tool.subAgent;
  if (agent) return () => delegate(thread, exchange, { ...(args as { request: string }), agent, converse });
  if (tool.deferred) await call.awaitCallback(tool);
  return () => call.run(tool, args);
}
