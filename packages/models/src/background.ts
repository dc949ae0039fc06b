// Model calls that no user waits for, such as summaries and profiles.

import { type OnUsage, sumOf } from '@recado/contracts';
import type { ChatModel, ModelCall, ModelReply, Prompt } from './chat.ts';
import type { Credential } from './credential.ts';
import { withDeadlines } from './deadlines.ts';
import { ModelError } from './errors.ts';

const MAX_SECONDS = 180;
const ASKED_AGAIN: ReadonlySet<ModelReply['verdict']> = new Set(['truncated', 'malformed', 'unsigned']);

type Diagnosis = { retryAfterMs?: number } | 'broken' | 'there' | undefined;

/** A model as used for one background job. Its outages are tracked separately, so that its failures delay no turn. */
export class BackgroundModel {
  readonly kind = 'model';
  readonly name: string;
  readonly credential?: Credential;

  constructor(
    readonly model: ChatModel,
    job: string,
  ) {
    this.name = `${model.name} (${job})`;
    this.credential = model.credential;
  }

  diagnose(error: unknown): Diagnosis {
    if (!(error instanceof ModelError)) return undefined;
    if (error.fault === 'rejected') return 'there';
    return error.fault === 'denied' ? 'broken' : error;
  }

  /** A reply that is cut off or malformed is asked for once more. `usage` counts both calls. */
  async ask(
    { instruction, text, tools = [] }: { instruction: string; text: string; tools?: Prompt['tools'] },
    signal: AbortSignal,
    onUsage?: OnUsage,
  ): Promise<ModelReply> {
    const contents: Prompt['contents'] = [{ role: 'user', parts: [{ text }] }];
    const prompt = { instruction, contents, tools, toolsOff: false };
    const first = await this.#generate(prompt, { signal });
    await onUsage?.(first.usage);
    if (!ASKED_AGAIN.has(first.verdict)) return first;
    const second = await this.#generate(
      { ...prompt, earlierVerdicts: new Set([first.verdict]) },
      { signal, keepsUnclearCalls: tools.length > 0 },
    );
    await onUsage?.(second.usage);
    return { ...second, usage: sumOf([first.usage, second.usage]) };
  }

  #generate(prompt: Prompt, call: Omit<ModelCall, 'onChunk'>): Promise<ModelReply> {
    const late = new ModelError('unavailable', `${this.model.name} took over ${MAX_SECONDS} s`);
    return withDeadlines(call.signal, (signal, setDeadline) => {
      setDeadline(MAX_SECONDS * 1000, () => late);
      return this.model.generate(prompt, { ...call, signal, onChunk() {} });
    });
  }
}
