// A draft is the streamed text of one model call. A turn may have several: with tool calls, a retry or a burst.

/** What a client is to be sent next. */
export interface Delta {
  text: string;
  /** True if the new draft does not begin with the text that the client already has. */
  startsOver: boolean;
}

/** For protocols that cannot retract text. If a new draft repeats what was sent, only the rest of it is sent. */
export class Drafts {
  #draft = { id: '', text: '' };
  #sent = '';

  /** Takes the next piece of a draft. Gives nothing while the client already has those words. */
  append(id: string, piece: string): Delta | undefined {
    const text = id === this.#draft.id ? this.#draft.text + piece : piece;
    this.#draft = { id, text };
    return this.#sent.startsWith(text) ? undefined : this.deltaTo(text);
  }

  /** Returns what to send so that the client's text ends in these words. */
  deltaTo(words: string): Delta {
    const startsOver = !words.startsWith(this.#sent);
    const text = startsOver ? words : words.slice(this.#sent.length);
    this.#sent = words;
    return { text, startsOver };
  }

  /** Ends the current text, so that the next draft is sent whole. */
  close(): void {
    this.#sent = '';
  }
}
