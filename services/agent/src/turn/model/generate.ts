// One reply from a thread's models: from the fallback if the first is down, to a smaller prompt if that is rejected.
import { randomUUID } from 'node:crypto';
import {
  type Event,
  type FailedCall,
  isTemporary,
  type Marks,
  priced,
  sessionKey,
  withoutTemporary,
} from '@recado/contracts';
import { type ChatModel, ModelError, type ModelReply, type Prompt } from '@recado/models';
import { Outage } from '@recado/platform';
import { cut } from '@recado/text';
import { patienceOf } from '../../app.ts';
import { attachmentsIn } from '../../prompt/attachments.ts';
import { briefingEvent } from '../../prompt/briefing.ts';
import { contentsOf } from '../../prompt/contents.ts';
import { fillInstruction } from '../../prompt/instruction.ts';
import { type Reader, textOnly } from '../../prompt/parts.ts';
import type { Names } from '../../sessions/preambles.ts';
import { generateInTime } from '../middleware/deadline.ts';
import { instructionFor } from '../middleware/hooks.ts';
import { tracedChat } from '../middleware/telemetry.ts';
import type { Thread } from '../state/thread.ts';
import { asDependency, moreHopeful } from './outages.ts';

type Manner = Pick<Prompt, 'toolsOff' | 'setbacks'>;
type Generated = ModelReply & Pick<Marks, 'refused'> & { call: Omit<FailedCall, 'error'> };

const ERROR_CHARS = 500;

export async function generate(thread: Thread, manner: Manner): Promise<Generated> {
  const { model, fallbackModel } = thread.agent;
  if (!fallbackModel) return generateOrShorten(thread, model, manner);

  const [first, second] = thread.fellBack ? [fallbackModel, model] : [model, fallbackModel];
  try {
    return await generateOrShorten(thread, first, manner);
  } catch (err) {
    const isModelAtFault = err instanceof Outage || (err instanceof ModelError && err.fault !== 'rejected');
    if (!isModelAtFault || thread.turn.signal.aborted) throw err;
    const reply = await generateOrShorten(thread, second, manner).catch((other: unknown) => {
      throw moreHopeful(err, other);
    });
    thread.fellBack = second === fallbackModel;
    return reply;
  }
}

/** A provider seldom says what it rejects, so each suspect is left out in turn: the attachments, then the history. */
async function generateOrShorten(thread: Thread, model: ChatModel, manner: Manner): Promise<Generated> {
  const { turn, agent } = thread;
  const tools = await thread.tools();
  const instruction = await instructionFor(turn, agent);
  thread.preamble = {
    model: model.name,
    ...namePreamble(thread, instruction, tools),
    toolsOff: manner.toolsOff || undefined,
  };
  const shown = (log: Event[], reader: Reader): Prompt['contents'] =>
    contentsOf([...log, briefingEvent(thread.briefing)], turn.app.historyTokens, reader);

  const whole = shown(thread.window, model);
  const smaller: [Marks['refused'], () => Prompt['contents']][] = [];
  if (attachmentsIn(whole).length > 0)
    smaller.push(['attachments', () => shown(thread.window, textOnly(model))]);
  if (thread.events.length < thread.window.length)
    smaller.push(['history', () => shown(thread.events, model)]);

  let [refused, contents]: [Marks['refused'], Prompt['contents']] = [undefined, whole];
  for (;;) {
    try {
      const startedAt = Date.now();
      const reply = await stream(thread, model, { ...manner, instruction, tools, contents });
      const usage = reply.usage && priced(reply.usage, turn.app.prices[model.name]);
      return {
        ...reply,
        usage,
        refused,
        call: { model: model.name, startedAt, durationMs: Date.now() - startedAt },
      };
    } catch (err) {
      const next = smaller.shift();
      if (!next || !(err instanceof ModelError && err.fault === 'rejected')) throw err;
      [refused, contents] = [next[0], next[1]()];
      turn.log.warn({ err }, `the model rejected the prompt; trying without the ${refused}`);
    }
  }
}

/** No store may hold `temp:` state, and what a function has made of it cannot be told apart. */
function namePreamble({ turn, agent }: Thread, told: string, tools: Prompt['tools']): Names {
  const { values } = turn.state;
  const withoutSecrets = (): string | undefined =>
    typeof agent.instruction === 'string'
      ? fillInstruction(agent.instruction, withoutTemporary(values))
      : undefined;
  const instruction = Object.keys(values).some(isTemporary) ? withoutSecrets() : told;
  const preamble = { instruction, tools, historyTokens: turn.app.historyTokens };
  return turn.preambles.name(preamble, instruction !== agent.instruction);
}

/** Only the app's own words are streamed to the user, and none that a hook has yet to check. */
function stream(thread: Thread, model: ChatModel, prompt: Prompt): Promise<ModelReply> {
  const { task, input, bus, ref, signal, app, context } = thread.turn;
  const token = { messageId: input.messageId, attempt: randomUUID(), offset: 0 };
  const onChunk = (text: string): void => {
    if (text && thread.isMain && !app.hooks.beforeReply)
      bus.notify('token', sessionKey(ref), { ...token, text });
    token.offset += text.length;
  };

  async function call(): Promise<ModelReply> {
    const startedAt = Date.now();
    try {
      return await generateInTime(model, prompt, {
        signal,
        onChunk,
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

  // A turn at the end of its patience makes a last call of its own.
  const { waitedMs } = task;
  const caller = { waitedMs, isHurried: task.isHurried || (waitedMs ?? 0) >= patienceOf(app) };
  return context.outages.call(asDependency(model, app, signal), caller, () =>
    tracedChat(thread, model, call),
  );
}
