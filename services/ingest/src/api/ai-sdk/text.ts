import { randomUUID } from 'node:crypto';
import type { JsonObject } from '@recado/contracts';
import { Drafts, type Growth } from '../follow/drafts.ts';

export type Chunk = { type: string } & JsonObject;

const WITHDRAWN = { providerMetadata: { recado: { withdrawn: true } } };

/** A turn's words as text parts. A draft that starts over leaves its part marked as withdrawn. */
export class TextParts {
  readonly #drafts = new Drafts();
  #openId?: string;

  /** Takes the next piece of a draft. */
  hear(id: string, piece: string): Chunk[] {
    const growth = this.#drafts.hear(id, piece);
    return growth ? this.#chunksOf(growth) : [];
  }

  /** Takes words as they were stored. */
  settle(text: string): Chunk[] {
    const chunks = this.#chunksOf(this.#drafts.growTo(text));
    this.#drafts.close();
    return [...chunks, ...this.#end()];
  }

  withdraw(): Chunk[] {
    this.#drafts.close();
    return this.#end(WITHDRAWN);
  }

  #chunksOf({ text: delta, startsOver }: Growth): Chunk[] {
    const chunks = startsOver ? this.#end(WITHDRAWN) : [];
    if (!this.#openId) {
      this.#openId = randomUUID();
      chunks.push({ type: 'text-start', id: this.#openId });
    }
    return delta ? [...chunks, { type: 'text-delta', id: this.#openId, delta }] : chunks;
  }

  #end(fields?: JsonObject): Chunk[] {
    const id = this.#openId;
    this.#openId = undefined;
    return id ? [{ type: 'text-end', id, ...fields }] : [];
  }
}
