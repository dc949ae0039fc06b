// Gets one reply. Uses the fallback model if the first is at fault, and a smaller prompt if the provider rejects it.
import { randomUUID } from 'node:crypto';
import {
  type Event,
  type FailedCall,
  isTemporary,
  type Marks,
  priced,
  priceOf,
  sessionKey,
  withoutTemporary,
} from '@recado/contracts';
import { type ChatModel, ModelError, type ModelReply, type Prompt } from '@recado/models';
import { cut } from '@recado/text';
import { maxOutageMs } from '../../app.ts';
import { attachmentsIn } from '../../prompt/attachments.ts';
import { briefingEvent } from '../../prompt/briefing.ts';
import { buildContents } from '../../prompt/contents.ts';
import { fillInstruction } from '../../prompt/instruction.ts';
import { type TargetModel, textOnly } from '../../prompt/parts.ts';
import { promptTokens } from '../../prompt/tokens.ts';
import type { PreambleKeys } from '../../sessions/preambles.ts';
import { generateWithTimeout } from '../middleware/deadline.ts';
import { instructionFor } from '../middleware/hooks.ts';
import { tracedChat } from '../middleware/telemetry.ts';
import type { Thread } from '../state/thread.ts';
import { asDependency, combineFailures, isModelAtFault } from './outages.ts';
import { isRejection, rejectionOfSettings, settingsDependency } from './rejections.ts';

type PromptOptions = Pick<Prompt, 'toolsOff' | 'earlierVerdicts'>;
type Generated = ModelReply & Pick<Marks, 'refused'> & { call: Omit<FailedCall, 'error'> };

const ERROR_CHARS = 500;

export async function generate(thread: Thread, options: PromptOptions): Promise<Generated> {
  const { model, fallbackModel } = thread.agent;
  const ask = (one: ChatModel): Promise<Generated> =>
    thread.turn.context.outages.call(settingsDependency(thread, one), {}, () =>
      generateOrShorten(thread, one, options),
    );
  if (!fallbackModel) return ask(model);

  const [first, second] = thread.fellBack ? [fallbackModel, model] : [model, fallbackModel];
  try {
    return await ask(first);
  } catch (err) {
    if (!isModelAtFault(err) || thread.turn.signal.aborted) throw err;
    const reply = await ask(second).catch((other: unknown) => {
      throw combineFailures(err, other);
    });
    thread.fellBack = second === fallbackModel;
    return reply;
  }
}

/**
 * A provider seldom says why it rejects a prompt, so this asks again without the attachments, then without the history,
 * and at last finds out whether any conversation would pass.
 */
async function generateOrShorten(
  thread: Thread,
  model: ChatModel,
  options: PromptOptions,
): Promise<Generated> {
  const { turn, agent } = thread;
  const tools = await thread.tools();
  const instruction = await instructionFor(turn, agent);
  thread.preamble = {
    model: model.name,
    ...addPreamble(thread, instruction, tools),
    toolsOff: options.toolsOff || undefined,
  };
  const render = (log: Event[], target: TargetModel): Prompt['contents'] =>
    buildContents([...log, briefingEvent(thread.briefing)], turn.app.historyTokens, target);

  const whole = render(thread.window, model);
  const smaller: [Marks['refused'], () => Prompt['contents']][] = [];
  if (attachmentsIn(whole).length > 0)
    smaller.push(['attachments', () => render(thread.window, textOnly(model))]);
  if (thread.events.length < thread.window.length)
    smaller.push(['history', () => render(thread.events, model)]);

  let refused: Marks['refused'];
  let contents: Prompt['contents'] = whole;
  for (;;) {
    try {
      const startedAt = Date.now();
      const reply = await stream(thread, model, { ...options, instruction, tools, contents });
      const usage = priced(reply.usage, priceOf(turn.app.prices, model.name));
      return {
        ...reply,
        usage,
        refused,
        call: { model: model.name, startedAt, durationMs: Date.now() - startedAt },
      };
    } catch (err) {
      if (!isRejection(err)) throw err;
      const next = smaller.shift();
      if (!next) throw (await rejectionOfSettings(thread, model, { ...options, instruction, tools })) ?? err;
      [refused, contents] = [next[0], next[1]()];
      turn.log.warn({ err }, `the model rejected the prompt; trying without the ${refused}`);
    }
  }
}

/** `temp:` state must never be stored. If there is any, a template is filled without it, and a function's text is left out. */
function addPreamble({ turn, agent }: Thread, fullInstruction: string, tools: Prompt['tools']): PreambleKeys {
  const { values } = turn.state;
  const withoutSecrets = (): string | undefined =>
    typeof agent.instruction === 'string'
      ? fillInstruction(agent.instruction, withoutTemporary(values))
      : undefined;
  const instruction = Object.keys(values).some(isTemporary) ? withoutSecrets() : fullInstruction;
  const preamble = { instruction, tools, historyTokens: turn.app.historyTokens };
  return turn.preambles.add(preamble, instruction !== agent.instruction);
}

/** Calls the model. Tokens are streamed to the user only from the main thread, and only if there is no `beforeReply` hook. */
function stream(thread: Thread, model: ChatModel, prompt: Prompt): Promise<ModelReply> {
  const { task, input, bus, ref, signal, app, context } = thread.turn;
  // The notice's `attempt` identifies this draft, so that a client can discard the tokens of an earlier one.
  const token = { messageId: input.messageId, attempt: randomUUID(), offset: 0 };
  const send = (text: string): void => {
    if (thread.isMain && !app.hooks.beforeReply) bus.notify('token', sessionKey(ref), { ...token, text });
    token.offset += text.length;
  };
  const onChunk = (text: string): void => void (text && send(text));
  // The empty token has a client clear the draft now, even if no other words follow.
  const onWithdraw = (): void => {
    Object.assign(token, { attempt: randomUUID(), offset: 0 });
    send('');
  };

  async function call(): Promise<ModelReply> {
    const startedAt = Date.now();
    try {
      return await generateWithTimeout(model, prompt, {
        signal,
        onChunk,
        onWithdraw,
        silenceSeconds: app.modelTimeoutSeconds,
      });
    } catch (err) {
      if (err instanceof ModelError && !signal.aborted) {
        const failure = {
          model: model.name,
          httpStatus: err.httpStatus,
          error: cut(err.message, ERROR_CHARS),
        };
        thread.failedCalls.push({ ...failure, startedAt, durationMs: Date.now() - startedAt });
      }
      throw err;
    }
  }

  // A turn that has waited its longest makes one last call, even while the outage pauses other calls.
  const { waitedMs } = task;
  const skipsPause = task.skipsPause || (waitedMs ?? 0) >= maxOutageMs(app);
  const caller = { waitedMs, skipsPause, size: (): number => promptTokens(prompt) };
  return context.outages.call(asDependency(model, app, signal), caller, () =>
    tracedChat(thread, model, call),
  );
}
