// One step with the tools. Whatever happens to a call, it gets exactly one response.
import { type Exchange, exchangesOf, type JsonObject, keyOf } from '@recado/contracts';
import type { ToolContext } from '@recado/sdk';
import { messageOf } from '@recado/text';
import pTimeout from 'p-timeout';
import { HANDOFF } from '../tools/built-in.ts';
import { LOOPED, OUTCOME_UNKNOWN, resultOf } from '../tools/results.ts';
import { identityOf, wouldRepeat } from './loop-guard.ts';
import type { Turn } from './turn.ts';

const MAX_CALLS_AT_ONCE = 16;

/**
 * Starts the calls in order and lets them overlap. A call whose tool takes `state` finishes before the next
 * one starts, so that two of them never overwrite each other. A copy of a call waits for the original.
 */
export async function runCalls(turn: Turn, open: Exchange[]): Promise<void> {
  const running = new Map<string, Promise<void>>();
  try {
    for (const exchange of open) {
      const identity = identityOf(exchange.call);
      if (running.has(identity) || running.size === MAX_CALLS_AT_ONCE) {
        await Promise.all(running.values());
        running.clear();
      }
      if (turn.signal.aborted) break;

      let takesState = false;
      const start = await prepareCall(turn, exchange, () => {
        takesState = true;
      });
      const answered = answer(turn, exchange, start);
      // A failed commit is heard when the call is awaited below, which may be after it has failed.
      answered.catch(() => {});
      running.set(identity, answered);
      if (takesState) await answered;
    }
  } finally {
    await Promise.allSettled(running.values());
  }
  await Promise.all(running.values());
  turn.task.signal.throwIfAborted();
}

type Start = () => unknown;

/** Returns the function that gives the call's result: its tool, or the reason why the tool does not run. */
async function prepareCall(turn: Turn, { call, callEvent }: Exchange, onState: () => void): Promise<Start> {
  const tool = turn.tools.find(({ name }) => name === call.name);
  if (!tool) {
    const names = turn.tools.map(({ name }) => name).join(', ');
    return () => ({ error: `There is no tool named "${call.name}". The tools are: ${names}.` });
  }
  if (turn.inherited(callEvent) && !tool.idempotent) return () => OUTCOME_UNKNOWN;
  if (wouldRepeat(call, exchangesOf(turn.events))) return () => LOOPED;

  let args: unknown;
  try {
    args = await tool.parse(call.args);
  } catch (error) {
    return () => ({ error: messageOf(error) });
  }

  return async () => {
    const timeout = new AbortController();
    const reason = new Error(`The tool took more than ${tool.timeoutMs / 1000} s. Its outcome is unknown.`);
    const deadline = setTimeout(() => timeout.abort(reason), tool.timeoutMs);
    const context: ToolContext = {
      appName: turn.ref.app,
      userId: turn.ref.user,
      sessionId: turn.ref.session,
      idempotencyKey: keyOf(callEvent.id, call.id ?? ''),
      signal: AbortSignal.any([turn.signal, timeout.signal]),
      get state() {
        onState();
        return turn.state.values;
      },
    };
    try {
      // A tool that ignores its signal is left behind.
      const running = Promise.resolve(tool.run(args, context));
      return await pTimeout(running, { milliseconds: Number.POSITIVE_INFINITY, signal: context.signal });
    } finally {
      clearTimeout(deadline);
    }
  };
}

async function answer(turn: Turn, { call }: Exchange, start: Start): Promise<void> {
  let response: JsonObject;
  try {
    response = resultOf(await start());
  } catch (error) {
    // The call stays open: the next attempt, or the end of the turn, deals with it.
    if (turn.signal.aborted) return;
    turn.log.warn({ tool: call.name }, 'a tool failed; its error is in the session');
    response = { error: messageOf(error) };
  }

  const actions: JsonObject = {};
  if (call.name === HANDOFF && turn.app.handoff && !response.error) actions.escalate = true;
  try {
    const stateDelta = turn.state.takeDelta();
    if (Object.keys(stateDelta).length > 0) actions.stateDelta = stateDelta;
  } catch (error) {
    turn.state.revert();
    response = { error: `The tool ran, but left state that is not JSON: ${messageOf(error)}` };
  }
  await turn.append(turn.responseEvent(call, response, actions));
}
