// A turn's model may write several times: beside its calls, after a failure, or again for a burst.

/** What a client is to be sent next. */
export interface Delta {
  text: string;
  /** The words that it has so far are not the beginning of the new ones. */
  startsOver: boolean;
}

/** For a protocol that cannot take text back. A draft that starts again in the same words goes on where the last one stopped. */
export class Drafts {
  #draft = { id: '', text: '' };
  #sent = '';

  /** Takes the next piece of a draft. Gives nothing while the client already has those words. */
  append(id: string, piece: string): Delta | undefined {
    const text = id === this.#draft.id ? this.#draft.text + piece : piece;
    this.#draft = { id, text };
    return this.#sent.startsWith(text) ? undefined : this.deltaTo(text);
  }

  /** Gives what makes the client's text end in these words. */
  deltaTo(words: string): Delta {
    const startsOver = !words.startsWith(this.#sent);
    const text = startsOver ? words : words.slice(this.#sent.length);
    this.#sent = words;
    return { text, startsOver };
  }

  /** What follows is a text of its own. */
  close(): void {
    this.#sent = '';
  }
}
