import { isLocal, usageOf } from '@recado/contracts';
import { type Embedder, ModelError } from '@recado/models';
import {
  type Caller,
  inBatches,
  Outage,
  type Outages,
  SpanKind,
  type Spending,
  traced,
} from '@recado/platform';
import { isBlank } from '@recado/text';
import { unitVector } from './vector.ts';

/** A real vector, or why there is none: the text is blank, the provider refuses it or is down, or the budget is spent. */
export type Embedded = number[] | 'blank' | 'rejected' | 'unavailable';

type Purpose = 'document' | 'query';

/** The app that pays. It is unknown for a vector that release 0.2.0 stored. */
type Payer = Caller & { app?: string };

/** For a provider that does not count them. */
const CHARS_PER_TOKEN = 4;
const DEADLINE_MS = { document: 20_000, query: 5_000 };

/** Wraps an embedder: checks its replies, and pauses calls to it during an outage or for an app over its budget. */
export class Provider {
  readonly space: string;

  constructor(
    readonly embedder: Embedder | undefined,
    readonly dimensions: number,
    private readonly outages: Pick<Outages, 'call'>,
    private readonly spending: Pick<Spending, 'isOverBudget' | 'meter'>,
  ) {
    this.space = `${embedder?.name ?? 'none'}/${dimensions}`;
  }

  /** One result for each text, in order, and the outage that left any of them `unavailable`. */
  async embed(
    texts: string[],
    purpose: Purpose,
    caller: Payer = {},
  ): Promise<{ embedded: Embedded[]; outage?: Outage }> {
    const results = new Map<string, Embedded>();
    const { embedder } = this;

    /** A batch that is refused, or gets the wrong number of vectors, is halved until the text at fault is found. */
    const embedBatch = async (embedder: Embedder, batch: string[]): Promise<void> => {
      const vectors = await this.#ask(embedder, batch, purpose, caller);
      if (vectors.length === batch.length || batch.length === 1) {
        const counted = vectors.length === batch.length ? vectors : [];
        for (const [index, text] of batch.entries()) results.set(text, counted[index] ?? 'rejected');
        return;
      }
      for (const half of inBatches(batch, Math.ceil(batch.length / 2))) await embedBatch(embedder, half);
    };

    let outage: Outage | undefined;
    try {
      const meaningful = [...new Set(texts)].filter((text) => !isBlank(text));
      if (embedder && (await this.#mayCall(embedder, caller)))
        for (const batch of inBatches(meaningful, embedder.batchSize)) await embedBatch(embedder, batch);
    } catch (error) {
      if (!(error instanceof Outage)) throw error;
      outage = error;
    }
    return {
      embedded: texts.map((text) => results.get(text) ?? (isBlank(text) ? 'blank' : 'unavailable')),
      outage,
    };
  }

  async #mayCall({ name }: Embedder, { app }: Payer): Promise<boolean> {
    return !app || isLocal(name) || !(await this.spending.isOverBudget(app));
  }

  #ask(
    embedder: Embedder,
    batch: string[],
    purpose: Purpose,
    caller: Payer,
  ): Promise<(number[] | undefined)[]> {
    const { name, provider, credential } = embedder;
    const attributes = {
      'gen_ai.operation.name': 'embeddings',
      'gen_ai.provider.name': provider,
      'gen_ai.request.model': name,
    };
    // Even a wrong key is waited out, since nobody is kept waiting for a vector.
    const diagnose = (error: unknown): { retryAfterMs?: number } =>
      error instanceof ModelError ? error : {};

    return this.outages.call({ kind: 'embedder', name, credential, diagnose }, caller, async () => {
      let counted = 0;
      const replies = await traced(`embeddings ${name}`, { kind: SpanKind.CLIENT, attributes }, () =>
        embedder.embed(batch, purpose, AbortSignal.timeout(DEADLINE_MS[purpose]), (tokens) => {
          counted += tokens;
        }),
      ).catch((error: unknown) =>
        error instanceof ModelError && error.fault === 'rejected' ? undefined : Promise.reject(error),
      );
      if (replies && caller.app) {
        const tokens = counted || Math.ceil(batch.join('').length / CHARS_PER_TOKEN);
        const measuring = this.spending.meter(caller.app, 'embedding', name)(usageOf(tokens));
        // A turn waits for a query's vector, and need not wait for this commit too.
        if (purpose === 'document') await measuring;
      }
      const vectors = replies?.map((values) => unitVector(values, this.dimensions));
      if (vectors && !vectors.some(Boolean))
        throw new Error(`The reply holds no vector of ${this.dimensions} finite values`);
      return vectors ?? [];
    });
  }
}
