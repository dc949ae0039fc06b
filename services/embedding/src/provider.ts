import { type Embedder, ModelError } from '@recado/models';
import { inBatches, type Log, SpanKind, traced } from '@recado/platform';
import { isBlank } from '@recado/text';
import { unitVector } from './vector.ts';

/** A real vector, or why there is none: the text has no meaning, the provider refuses it, or the provider is away. */
export type Embedded = number[] | 'blank' | 'rejected' | 'unavailable';

const DEADLINE_MS = { document: 20_000, query: 5_000 };
const FIRST_REST_MS = 1_000;
const LONGEST_REST_MS = 10_000;

/** An embedder that never throws: its replies are checked, and after a failure it is left alone for a while. */
export class Provider {
  readonly space: string;
  #failures = 0;
  #restUntil = 0;

  constructor(
    private readonly embedder: Embedder | undefined,
    readonly dimensions: number,
    private readonly log: Log,
  ) {
    this.space = `${embedder?.name ?? 'none'}/${dimensions}`;
  }

  get isAvailable(): boolean {
    return this.embedder !== undefined && Date.now() >= this.#restUntil;
  }

  /** One result for each text, in order. */
  async embed(texts: string[], purpose: 'document' | 'query'): Promise<Embedded[]> {
    const results = new Map<string, Embedded>();
    const meaningful = [...new Set(texts)].filter((text) => !isBlank(text));
    for (const batch of inBatches(meaningful, this.embedder?.batchSize ?? 1))
      await this.#embedInto(results, batch, purpose);
    return texts.map((text) => results.get(text) ?? (isBlank(text) ? 'blank' : 'unavailable'));
  }

  /** A batch that is refused or miscounted is halved until the text at fault stands alone. */
  async #embedInto(
    results: Map<string, Embedded>,
    batch: string[],
    purpose: 'document' | 'query',
  ): Promise<void> {
    const vectors = await this.#ask(batch, purpose);
    if (vectors === 'unavailable') return;
    if (vectors.length === batch.length || batch.length === 1) {
      const counted = vectors.length === batch.length ? vectors : [];
      for (const [index, text] of batch.entries()) results.set(text, counted[index] ?? 'rejected');
      return;
    }
    for (const half of inBatches(batch, Math.ceil(batch.length / 2)))
      await this.#embedInto(results, half, purpose);
  }

  async #ask(
    batch: string[],
    purpose: 'document' | 'query',
  ): Promise<(number[] | undefined)[] | 'unavailable'> {
    const { embedder } = this;
    if (!embedder || !this.isAvailable) return 'unavailable';
    const attributes = { 'gen_ai.operation.name': 'embeddings', 'gen_ai.request.model': embedder.name };
    try {
      const replies = await traced(`embeddings ${embedder.name}`, { kind: SpanKind.CLIENT, attributes }, () =>
        embedder.embed(batch, purpose, AbortSignal.timeout(DEADLINE_MS[purpose])),
      );
      const vectors = replies.map((values) => unitVector(values, this.dimensions));
      if (!vectors.some(Boolean))
        throw new Error(`The reply holds no vector of ${this.dimensions} finite values`);
      if (this.#failures > 0) this.log.info('the embedder is back');
      this.#failures = 0;
      return vectors;
    } catch (err) {
      if (err instanceof ModelError && err.fault === 'rejected') return [];
      if (this.#failures === 0)
        this.log.warn({ err }, 'the embedder failed; search uses keywords until it is back');
      this.#restUntil = Date.now() + Math.min(FIRST_REST_MS * 2 ** this.#failures++, LONGEST_REST_MS);
      return 'unavailable';
    }
  }
}
