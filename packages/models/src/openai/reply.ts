// Puts a streamed reply together. Servers that call themselves compatible differ most here.
import { Count, encodeJson, isJsonObject, type Part, usageOf } from '@recado/contracts';
import { z } from 'zod';
import type { ModelReply, ToolDeclaration } from '../chat.ts';
import { ModelError } from '../errors.ts';
import { buildReply, type FinishReason, objectIn, parseCall } from '../reply.ts';
import type { Quirk } from './quirks.ts';

const text = z.string().nullish();

const Fragment = z.object({
  index: z.number().nullish(),
  id: text,
  function: z.object({ name: text, arguments: z.unknown().optional() }).nullish(),
  extra_content: z
    .object({ google: z.object({ thought_signature: text }) })
    .nullish()
    .catch(undefined),
});

const Delta = z.object({
  content: text,
  refusal: text,
  reasoning: text,
  reasoning_content: text,
  tool_calls: z.array(Fragment).nullish(),
});

const Chunk = z.object({
  model: text,
  system_fingerprint: text.catch(undefined),
  choices: z.array(z.object({ delta: Delta.nullish(), finish_reason: text })).nullish(),
  usage: z
    .object({
      prompt_tokens: Count.catch(0),
      completion_tokens: Count.catch(0),
      prompt_tokens_details: z.object({ cached_tokens: Count }).nullish().catch(undefined),
    })
    .nullish(),
});
type Chunk = z.infer<typeof Chunk>;

interface Call {
  index?: number | null;
  id?: string;
  name: string;
  json: string;
  signature?: string;
}

/** Any other reason is a plain stop. */
const FINISH_REASONS: Record<string, FinishReason> = {
  length: 'MAX_TOKENS',
  content_filter: 'SAFETY',
  error: 'OTHER',
};
const [THINK, END_THINK] = ['<think>', '</think>'];

export class StreamedReply {
  /** The quirks that this reply shows its server to have. */
  readonly quirks = new Set<Quirk>();
  isFromOllama = false;

  #content = '';
  #reasoning = '';
  #shown = 0;
  #refused = false;
  #finishReason?: string;
  #model?: string;
  #usage: Chunk['usage'];
  readonly #calls: Call[] = [];

  /** Returns what the chunk adds to the text for the user. */
  add(received: unknown): string {
    const { model, system_fingerprint, choices, usage } = Chunk.parse(received);
    const { delta, finish_reason } = choices?.[0] ?? {};
    this.#model = model || this.#model;
    this.isFromOllama ||= system_fingerprint === 'fp_ollama';
    if (delta?.reasoning_content) this.quirks.add('wantsReasoning');
    this.#usage = usage ?? this.#usage;
    this.#finishReason = finish_reason || this.#finishReason;
    this.#refused ||= Boolean(delta?.refusal);
    this.#reasoning += delta?.reasoning_content || delta?.reasoning || '';
    this.#content += delta?.content ?? '';
    for (const fragment of delta?.tool_calls ?? []) this.#addFragment(fragment);

    const couldOpenThought = THINK.startsWith(this.#content.trimStart());
    const added = couldOpenThought ? '' : splitThought(this.#content).said.slice(this.#shown);
    this.#shown += added.length;
    return added;
  }

  whole(tools: ToolDeclaration[]): ModelReply {
    if (!this.#finishReason) throw new ModelError('unavailable', "The OpenAI server's reply was cut off");
    const finishReason = this.#refused ? 'SAFETY' : (FINISH_REASONS[this.#finishReason] ?? 'STOP');

    const { thought, said } = splitThought(this.#content);
    const reasoning = this.#reasoning + thought.trim();
    const parts: Part[] = [
      ...(reasoning.trim() ? [{ text: reasoning, thought: true }] : []),
      ...(said ? [{ text: said }] : []),
      ...this.#calls.map(({ signature, ...call }) => ({
        functionCall: parseCall(call, tools),
        ...(signature && { thoughtSignature: signature }),
      })),
    ];
    const { prompt_tokens, completion_tokens, prompt_tokens_details } = this.#usage ?? {};
    const usage = this.#usage
      ? usageOf(prompt_tokens, completion_tokens, prompt_tokens_details?.cached_tokens)
      : undefined;
    return buildReply(parts, { finishReason, usage, modelVersion: this.#model });
  }

  /** Servers leave out the index or the id, number every call 0, or repeat the name in each fragment. */
  #addFragment({ index, id, function: given, extra_content }: z.infer<typeof Fragment>): void {
    const name = given?.name ?? '';
    const json = isJsonObject(given?.arguments)
      ? encodeJson(given.arguments)
      : String(given?.arguments ?? '');
    const signature = extra_content?.google.thought_signature ?? undefined;
    if (signature) this.quirks.add('wantsSignatures');
    const call = this.#calls.findLast((other) => (index ?? other.index) === other.index);
    const isAnother = ({ id: known, name: named, json: sofar }: Call): boolean =>
      Boolean(name && named) &&
      (name !== named || Boolean(id && known && id !== known) || Boolean(json && objectIn(sofar)));

    if (!call || isAnother(call)) this.#calls.push({ index, id: id || undefined, name, json, signature });
    else
      Object.assign(call, {
        id: call.id ?? (id || undefined),
        name: call.name || name,
        json: call.json + json,
        signature: call.signature ?? signature,
      });
  }
}

/** A server with no reasoning parser leaves the model's thoughts at the start of the text, in tags. */
function splitThought(content: string): { thought: string; said: string } {
  const trimmed = content.trimStart();
  if (!trimmed.startsWith(THINK)) return { thought: '', said: content };
  const end = trimmed.indexOf(END_THINK);
  if (end < 0) return { thought: trimmed.slice(THINK.length), said: '' };
  return {
    thought: trimmed.slice(THINK.length, end),
    said: trimmed.slice(end + END_THINK.length).trimStart(),
  };
}
