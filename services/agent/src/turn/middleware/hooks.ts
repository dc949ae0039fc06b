// Calls the app's hooks. A hook that throws, times out or returns an invalid value stops what it guards.
import { type Event, type JsonObject, type Part, partsOf, textOf } from '@recado/contracts';
import type { SessionContext } from '@recado/sdk';
import { isBlank, messageOf } from '@recado/text';
import { z } from 'zod';
import type { Ending } from '../../events/outcome.ts';
import { fillInstruction } from '../../prompt/instruction.ts';
import { toResult } from '../../tools/results.ts';
import type { Agent, PreparedTool } from '../../tools/types.ts';
import type { Turn } from '../state/turn.ts';
import { withTimeout } from './deadline.ts';

const TIMEOUT_MS = 60_000;

export class HookFailed extends Error {}

async function callHook<Verdict>(
  turn: Turn,
  name: string,
  verdict: z.ZodType<Verdict>,
  hook: (context: SessionContext) => unknown,
): Promise<Verdict> {
  try {
    const late = (): Error => new Error(`it took more than ${TIMEOUT_MS / 1000} s`);
    const returned = await withTimeout(turn.signal, TIMEOUT_MS, late, (signal) =>
      hook({ ...turn.names, state: { ...turn.state.values }, signal }),
    );
    const parsed = verdict.safeParse(returned);
    if (parsed.success) return parsed.data;
    throw new Error(`it must return ${verdict.description}`);
  } catch (error) {
    turn.throwIfStopped();
    if (!turn.cancelled) turn.log.error({ hook: name }, 'a hook failed; its error is in the session');
    throw new HookFailed(`${name} failed: ${messageOf(error)}`);
  }
}

/** The ending of a turn that a hook has stopped. */
export const stoppedBy = ({ cancelled, app }: Turn, { message }: HookFailed): Ending =>
  cancelled
    ? { status: 'cancelled' }
    : {
        status: 'failed',
        error: 'hook_failed',
        text: app.fallbackReply,
        cause: 'A hook failed. Its error is in the session.',
        marks: { hookError: message },
      };

const nothingOr = <Shape extends z.ZodRawShape>(shape: Shape, description: string) =>
  z
    .preprocess((value) => value || {}, z.strictObject(shape).partial())
    .describe(`nothing, or ${description}`);

const Reply = nothingOr({ reply: z.string().refine((text) => !isBlank(text)) }, '{ reply: "words" }');
const Result = nothingOr({ result: z.unknown() }, '{ result }');
const Text = nothingOr({ text: z.string() }, '{ text: "words" }');
const Needed = z.boolean().describe('true or false');
const Instruction = z.string().describe('a string');

/** The app's own answer to a message, if it has one. */
export async function beforeTurn(turn: Turn, said: Part[], delta?: JsonObject): Promise<string | undefined> {
  const hook = turn.app.hooks.beforeTurn;
  if (!hook) return undefined;
  const { reply } = await callHook(turn, 'beforeTurn', Reply, (context) =>
    hook({ ...context, state: { ...context.state, ...delta }, text: textOf(said, '\n') }),
  );
  return reply;
}

/** The response to log in place of running the tool, if the hook gives one. */
export async function beforeTool(turn: Turn, tool: string, args: unknown): Promise<JsonObject | undefined> {
  const hook = turn.app.hooks.beforeTool;
  if (!hook) return undefined;
  const verdict = await callHook(turn, 'beforeTool', Result, (context) =>
    hook({ ...context, tool, args: args as JsonObject }),
  );
  return 'result' in verdict ? toResult(verdict.result) : undefined;
}

export async function needsApproval(
  turn: Turn,
  { needsApproval }: PreparedTool,
  args: unknown,
): Promise<boolean> {
  if (typeof needsApproval === 'boolean') return needsApproval;
  return callHook(turn, 'needsApproval', Needed, (context) => needsApproval(args, context));
}

/** The model's event, with the words that the app lets through. */
export async function beforeReply(turn: Turn, event: Event): Promise<Event> {
  const hook = turn.app.hooks.beforeReply;
  const written = textOf(partsOf(event));
  if (!hook || isBlank(written)) return event;
  const { text = written } = await callHook(turn, 'beforeReply', Text, (context) =>
    hook({ ...context, text: written }),
  );
  if (text === written) return event;

  // A thought may contain what the hook removed, so it is kept only beside calls, where providers require it.
  const calls = partsOf(event).filter((part) => part.functionCall);
  const thoughts = calls.length > 0 ? partsOf(event).filter((part) => part.thought) : [];
  const parts = [...thoughts, ...(isBlank(text) ? [] : [{ text }]), ...calls];
  return { ...event, content: { role: 'model', parts } };
}

export async function instructionFor(turn: Turn, { instruction }: Agent): Promise<string> {
  if (typeof instruction === 'string') return fillInstruction(instruction, turn.state.values);
  return (await callHook(turn, 'instruction', Instruction, instruction)).toWellFormed();
}
