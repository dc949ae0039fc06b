// Calls the app's hooks. A hook that throws, times out or returns an invalid value stops what it guards.
import {
  type Event,
  type JsonObject,
  type Marks,
  marked,
  type Part,
  partsOf,
  type Screening,
  textOf,
} from '@recado/contracts';
import type { HookContext } from '@recado/sdk';
import { clean, isBlank, messageOf } from '@recado/text';
import { z } from 'zod';
import { assignmentEvents } from '../../events/build.ts';
import type { Ending } from '../../events/outcome.ts';
import { fillInstruction } from '../../prompt/instruction.ts';
import { toResult } from '../../tools/results.ts';
import type { Agent, PreparedTool } from '../../tools/types.ts';
import type { LiveState } from '../state/live-state.ts';
import type { Turn } from '../state/turn.ts';
import { withTimeout } from './deadline.ts';

const TIMEOUT_MS = 60_000;

export class HookFailed extends Error {}

/** What a hook is called for. Before a message is logged there is no `Turn` yet. */
export type HookScope = Pick<Turn, 'app' | 'names' | 'signal' | 'log' | 'cancelled' | 'throwIfStopped'>;

/** Gives the hook a copy of the state, and returns what it assigned to that. */
async function callHook<Verdict>(
  scope: HookScope,
  shared: LiveState,
  name: string,
  schema: z.ZodType<Verdict>,
  hook: (context: HookContext) => unknown,
): Promise<{ verdict: Verdict; assigned: JsonObject }> {
  try {
    const state = shared.copy();
    const late = (): Error => new Error(`it took more than ${TIMEOUT_MS / 1000} s`);
    const returned = await withTimeout(scope.signal, TIMEOUT_MS, late, (signal) =>
      hook({ ...scope.names, state: state.values, signal }),
    );
    const parsed = schema.safeParse(returned);
    if (parsed.success)
      return { verdict: parsed.data, assigned: { ...state.takeDelta(), ...state.newTemporary(shared) } };
    throw new Error(`it must return ${schema.description}`);
  } catch (error) {
    scope.throwIfStopped();
    if (!scope.cancelled) scope.log.error({ hook: name }, 'a hook failed; its error is in the session');
    throw new HookFailed(`${name} failed: ${messageOf(error)}`);
  }
}

/** Committing what a hook assigned is no progress, since the hook may be called again. */
export async function commitAssigned(turn: Turn, hook: Marks['byHook'], assigned: JsonObject): Promise<void> {
  for (const event of assignmentEvents(turn.origin, hook, assigned)) await turn.appendWithoutProgress(event);
}

/** The ending of a turn that a hook has stopped. */
export const stoppedBy = ({ cancelled, app }: Turn, { message }: Pick<HookFailed, 'message'>): Ending =>
  cancelled
    ? { status: 'cancelled' }
    : {
        status: 'failed',
        error: 'hook_failed',
        text: app.fallbackReply,
        cause: 'A hook failed. Its error is in the session.',
        marks: { hookError: message },
      };

const nothingOr = <Shape extends z.ZodRawShape>(shape: Shape) =>
  z.preprocess((value) => value || {}, z.strictObject(shape).partial());

const Reply = nothingOr({ reply: z.string().refine((text) => !isBlank(text)), forget: z.boolean() })
  .refine(({ reply, forget }) => reply !== undefined || !forget)
  .describe('nothing, { reply: "words" } or { reply: "words", forget: true }');
const Result = nothingOr({ result: z.unknown() }).describe('nothing, or { result }');
const Text = nothingOr({ text: z.string() }).describe('nothing, or { text: "words" }');
const Skip = nothingOr({ skip: z.boolean() }).describe('nothing, or { skip: true }');
const Question = z
  .string()
  .max(10_000)
  .refine((text) => !isBlank(text))
  .describe('words, of up to 10,000 characters');
const Needed = z.boolean().describe('true or false');
const Instruction = z.string().describe('a string');

/** The hook's verdict on a message. If the hook fails, that is its verdict. */
export async function beforeTurn(
  scope: HookScope,
  state: LiveState,
  said: Part[],
  transcriptPending: boolean,
): Promise<{ screening: Screening; assigned: JsonObject }> {
  try {
    const {
      verdict: { reply, forget },
      assigned,
    } = await callHook(scope, state, 'beforeTurn', Reply, (context) =>
      scope.app.hooks.beforeTurn?.({ ...context, text: textOf(said, '\n'), transcriptPending }),
    );
    return { screening: { verdict: forget ? 'forgotten' : reply ? 'answered' : 'passed', reply }, assigned };
  } catch (error) {
    if (!(error instanceof HookFailed)) throw error;
    return { screening: { verdict: 'failed', error: error.message }, assigned: {} };
  }
}

/** Whether the hook skips the turn's trigger. */
export async function beforeTrigger(turn: Turn, text: string): Promise<boolean> {
  const hook = turn.app.hooks.beforeTrigger;
  if (!hook) return false;
  const { verdict, assigned } = await callHook(turn, turn.state, 'beforeTrigger', Skip, (context) =>
    hook({ ...context, text }),
  );
  await commitAssigned(turn, 'beforeTrigger', assigned);
  return verdict.skip ?? false;
}

/** The response to log in place of running the tool, if the hook gives one. */
export async function beforeTool(turn: Turn, tool: string, args: unknown): Promise<JsonObject | undefined> {
  const hook = turn.app.hooks.beforeTool;
  if (!hook) return undefined;
  const { verdict, assigned } = await callHook(turn, turn.state, 'beforeTool', Result, (context) =>
    hook({ ...context, tool, args: args as JsonObject }),
  );
  await commitAssigned(turn, 'beforeTool', assigned);
  return 'result' in verdict ? toResult(verdict.result) : undefined;
}

export async function needsApproval(
  turn: Turn,
  { needsApproval }: PreparedTool,
  args: unknown,
): Promise<boolean> {
  if (typeof needsApproval === 'boolean') return needsApproval;
  return (
    await callHook(turn, turn.state, 'needsApproval', Needed, (context) => needsApproval(args, context))
  ).verdict;
}

export async function approvalText(
  turn: Turn,
  { approvalText }: PreparedTool,
  args: unknown,
): Promise<string | undefined> {
  if (!approvalText) return undefined;
  const { verdict } = await callHook(turn, turn.state, 'approvalText', Question, (context) =>
    approvalText(args, context),
  );
  return clean(verdict);
}

/** The model's event, with the words that the app lets through. */
export async function beforeReply(turn: Turn, event: Event): Promise<Event> {
  const hook = turn.app.hooks.beforeReply;
  const written = textOf(partsOf(event));
  if (!hook || isBlank(written)) return event;
  const {
    verdict: { text = written },
    assigned,
  } = await callHook(turn, turn.state, 'beforeReply', Text, (context) => hook({ ...context, text: written }));
  await commitAssigned(turn, 'beforeReply', assigned);
  if (text === written) return event;

  // A thought may contain what the hook removed, so it is kept only beside calls, where providers require it.
  const calls = partsOf(event).filter((part) => part.functionCall);
  const thoughts = calls.length > 0 ? partsOf(event).filter((part) => part.thought) : [];
  const parts = [...thoughts, ...(isBlank(text) ? [] : [{ text }]), ...calls];
  return marked({ ...event, content: { role: 'model', parts } }, { byHook: 'beforeReply' });
}

export async function instructionFor(turn: Turn, { instruction }: Agent): Promise<string> {
  if (typeof instruction === 'string') return fillInstruction(instruction, turn.state.values);
  return (await callHook(turn, turn.state, 'instruction', Instruction, instruction)).verdict.toWellFormed();
}

/** For a hand-off that no model asks for. A check that fails counts as a no. */
export async function isPersonAvailable(turn: Turn): Promise<boolean> {
  const { handoff } = turn.app;
  const available = typeof handoff === 'object' ? handoff.available : undefined;
  if (!available) return true;
  const asking = callHook(turn, turn.state, 'handoff.available', z.coerce.boolean(), (context) =>
    available({ ...context, now: new Date() }),
  );
  return asking.then(
    ({ verdict }) => verdict,
    (error: unknown) => (error instanceof HookFailed ? false : Promise.reject(error)),
  );
}
