export interface Audio {
  /** Bare, such as `audio/ogg`. */
  mimeType: string;
  bytes: Buffer;
  /** A code such as `pt`. */
  language?: string;
}

export interface Transcriber {
  /** As the config names it. */
  name: string;
  /** For a model that needs longer than a hosted one is given. */
  timeoutSeconds?: number;
  /** Gives the words, or an empty text if there are none. Throws only a `ModelError` or `TranscriberBusy`. */
  transcribe(audio: Audio, signal: AbortSignal): Promise<string>;
}

/** A model on this machine has enough to do. Nothing is wrong. */
export class TranscriberBusy extends Error {}
