import type { LanguageModelV3StreamPart, SharedV3ProviderMetadata } from '@ai-sdk/provider';
import type { Part } from '@recado/contracts';
import type { ModelReply, ToolDeclaration } from '../chat.ts';
import { ModelError } from '../errors.ts';
import { buildReply, type FinishReason, parseCall } from '../reply.ts';
import { merged } from './request.ts';
import { encodeSignature } from './signature.ts';
import { reasonIn, usageIn } from './versions.ts';

type Piece = Extract<LanguageModelV3StreamPart, { type: `${'text' | 'reasoning'}-${string}` }>;

interface Block {
  part: Part;
  metadata?: SharedV3ProviderMetadata;
}

/** Any other reason is a plain stop. */
const FINISH_REASONS: Record<string, FinishReason> = {
  length: 'MAX_TOKENS',
  'content-filter': 'SAFETY',
  error: 'OTHER',
};

export class StreamedReply {
  readonly #blocks: Block[] = [];
  readonly #open = new Map<string, Block>();
  #finish?: Extract<LanguageModelV3StreamPart, { type: 'finish' }>;
  #modelVersion?: string;

  constructor(private readonly tools: ToolDeclaration[]) {}

  /** Returns what the chunk adds to the text for the user. */
  add(chunk: LanguageModelV3StreamPart): string {
    if (chunk.type === 'error') throw chunk.error;
    if (chunk.type === 'finish') this.#finish = chunk;
    if (chunk.type === 'response-metadata') this.#modelVersion = chunk.modelId ?? this.#modelVersion;
    if (chunk.type === 'tool-call' && !chunk.providerExecuted) {
      const functionCall = parseCall(
        { id: chunk.toolCallId, name: chunk.toolName, json: chunk.input },
        this.tools,
      );
      this.#blocks.push({ part: { functionCall }, metadata: chunk.providerMetadata });
    }
    if (/^(text|reasoning)-(start|delta|end)$/.test(chunk.type)) this.#addPiece(chunk as Piece);
    return chunk.type === 'text-delta' ? chunk.delta : '';
  }

  whole(name: string): ModelReply {
    const reason = this.#finish && reasonIn(this.#finish.finishReason);
    if (!this.#finish || !reason) throw new ModelError('unavailable', `The reply of ${name} was cut off`);
    // Empty text is dropped, except for a thought that carries a signature.
    const parts = this.#blocks
      .filter(({ part, metadata }) => part.text !== '' || (part.thought && metadata))
      .map(({ part, metadata }) =>
        metadata ? { ...part, thoughtSignature: encodeSignature(metadata) } : part,
      );
    const finishReason = FINISH_REASONS[reason] ?? 'STOP';
    return buildReply(parts, {
      finishReason,
      usage: usageIn(this.#finish),
      modelVersion: this.#modelVersion,
    });
  }

  #addPiece(piece: Piece): void {
    const thought = piece.type.startsWith('reasoning');
    const key = `${thought} ${piece.id}`;
    let block = this.#open.get(key);
    if (!block || piece.type.endsWith('start')) {
      block = { part: { text: '', ...(thought && { thought }) } };
      this.#blocks.push(block);
      this.#open.set(key, block);
    }
    if ('delta' in piece) block.part.text += piece.delta;
    if (piece.providerMetadata) block.metadata = merged(block.metadata, piece.providerMetadata);
  }
}
