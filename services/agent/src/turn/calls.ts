// One step with the tools. Whatever happens to a call, it gets exactly one response.
import { type Exchange, exchangesOf, type JsonObject } from '@recado/contracts';
import type { ToolContext } from '@recado/sdk';
import { messageOf } from '@recado/text';
import pTimeout from 'p-timeout';
import { marked } from '../marks.ts';
import { HANDOFF } from '../tools/built-in.ts';
import type { PreparedTool } from '../tools/prepare.ts';
import { failureOf, LOOPED, OUTCOME_UNKNOWN, resultOf } from '../tools/results.ts';
import { withDeadlines } from './deadline.ts';
import { type Converse, callKey, delegate } from './delegate.ts';
import { responseEvent } from './events.ts';
import { identityOf, wouldRepeat } from './loop-guard.ts';
import { tracedTool } from './telemetry.ts';
import type { Thread } from './thread.ts';

const MAX_CALLS_AT_ONCE = 16;

interface Run {
  exchange: Exchange;
  tool?: PreparedTool;
  tookState: boolean;
}

/** Gives a call's response, or nothing if the call stays open for the next task or the end of the turn. */
type Start = () => JsonObject | Promise<JsonObject | undefined>;

/**
 * Starts the calls in order and lets them overlap. A call whose tool takes `state` finishes before any other
 * of the turn starts, so that two of them never overwrite each other. A copy of a call waits for the original.
 */
export async function runCalls(thread: Thread, open: Exchange[], converse: Converse): Promise<void> {
  const { turn } = thread;
  const tools = await thread.tools();
  const answers: Promise<void>[] = [];
  const running = new Set<string>();
  for (const exchange of open) {
    const identity = identityOf(exchange.call);
    if (running.has(identity) || running.size === MAX_CALLS_AT_ONCE) {
      await Promise.allSettled(answers);
      running.clear();
    }
    const run = { exchange, tool: tools.find(({ name }) => name === exchange.call.name), tookState: false };
    const start = await prepareCall(thread, run, converse);
    while (turn.state.holder) await turn.state.holder;
    if (turn.signal.aborted) break;

    const answered = answer(thread, run, start);
    // A failure is heard below, once the other calls have their responses: left open, they would count as interrupted.
    answered.catch(() => {});
    answers.push(answered);
    running.add(identity);
    if (run.tookState) turn.state.holdUntil(answered);
  }
  await Promise.allSettled(answers);
  turn.throwIfStopped();
  await Promise.all(answers);
}

/** Chooses what answers the call: its tool, a sub-agent, or the reason why neither runs. */
async function prepareCall(thread: Thread, run: Run, converse: Converse): Promise<Start> {
  const { call, callEvent } = run.exchange;
  const { tool } = run;
  if (thread.turn.inherited(callEvent) && !tool?.idempotent) return () => OUTCOME_UNKNOWN;
  if (!tool) {
    const names = (await thread.tools()).map(({ name }) => name).join(', ');
    return () => ({ error: `There is no tool named "${call.name}". The tools are: ${names}.` });
  }
  const earlier = !tool.idempotent && thread.turn.responseBeforeRetry(call);
  if (earlier) return () => earlier.response as JsonObject;
  if (wouldRepeat(call, exchangesOf(thread.events))) return () => LOOPED;

  try {
    const args = await tool.parse(call.args);
    const agent = tool.subAgent;
    if (!agent) return () => runTool(thread, run, tool, args);
    return () => delegate(thread, run.exchange, { ...(args as { request: string }), agent, converse });
  } catch (error) {
    return () => ({ error: messageOf(error) });
  }
}

async function runTool(
  { turn }: Thread,
  run: Run,
  tool: PreparedTool,
  args: unknown,
): Promise<JsonObject | undefined> {
  const contextWith = (signal: AbortSignal): ToolContext => ({
    appName: turn.ref.app,
    userId: turn.ref.user,
    sessionId: turn.ref.session,
    idempotencyKey: callKey(run.exchange),
    signal,
    get state() {
      run.tookState = true;
      return turn.state.values;
    },
  });
  try {
    const returned = await withDeadlines(turn.signal, (signal, setDeadline) => {
      setDeadline(
        tool.timeoutMs,
        () => new Error(`The tool took more than ${tool.timeoutMs / 1000} s. Its outcome is unknown.`),
      );
      // A tool that ignores its signal is left behind.
      return pTimeout(Promise.resolve(tool.run(args, contextWith(signal))), {
        milliseconds: Number.POSITIVE_INFINITY,
        signal,
      });
    });
    return resultOf(returned);
  } catch (error) {
    if (turn.signal.aborted) return undefined;
    turn.log.warn({ tool: tool.name }, 'a tool failed; its error is in the session');
    return failureOf(error);
  }
}

async function answer(thread: Thread, run: Run, start: Start): Promise<void> {
  const { turn, agent } = thread;
  const { call } = run.exchange;
  const startedAt = Date.now();
  let response = await tracedTool(thread, { call, isKnown: run.tool !== undefined }, start);
  if (!response) return;

  const actions: JsonObject = {};
  if (call.name === HANDOFF && agent.handoff && !response.error) actions.escalate = true;
  try {
    // Another call may be halfway through its changes, which must not be committed without its result.
    const stateDelta = run.tookState ? turn.state.takeDelta() : {};
    if (Object.keys(stateDelta).length > 0) actions.stateDelta = stateDelta;
  } catch (error) {
    turn.state.revert();
    response = { error: `The tool ran, but left state that is not JSON: ${messageOf(error)}` };
  }
  const event = { ...responseEvent(run.exchange, response), actions };
  await turn.append(marked(event, { durationMs: Date.now() - startedAt }));
}
