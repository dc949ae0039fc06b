import { randomUUID } from 'node:crypto';
import type { JsonObject } from '@recado/contracts';

export type Chunk = { type: string } & JsonObject;

/**
 * A turn's words as text parts. The protocol cannot take text back, so a draft that starts again in the same words
 * goes on in its part, and any other leaves that part marked as withdrawn.
 */
export class TextParts {
  #open?: { id: string; text: string };
  #draft = { id: '', text: '' };

  /** Takes the next piece of a draft. */
  hear(id: string, piece: string): Chunk[] {
    const text = id === this.#draft.id ? this.#draft.text + piece : piece;
    this.#draft = { id, text };
    return this.#open?.text.startsWith(text) ? [] : this.#growTo(text);
  }

  /** Takes words as they were stored. */
  settle(text: string): Chunk[] {
    return [...this.#growTo(text), ...this.#end()];
  }

  withdraw(): Chunk[] {
    return this.#end({ providerMetadata: { recado: { withdrawn: true } } });
  }

  #growTo(text: string): Chunk[] {
    const chunks = text.startsWith(this.#open?.text ?? '') ? [] : this.withdraw();
    if (!this.#open) {
      this.#open = { id: randomUUID(), text: '' };
      chunks.push({ type: 'text-start', id: this.#open.id });
    }
    const delta = text.slice(this.#open.text.length);
    this.#open.text = text;
    return delta ? [...chunks, { type: 'text-delta', id: this.#open.id, delta }] : chunks;
  }

  #end(fields?: JsonObject): Chunk[] {
    const open = this.#open;
    this.#open = undefined;
    return open ? [{ type: 'text-end', id: open.id, ...fields }] : [];
  }
}
