import type { OnUsage } from '@recado/contracts';
import type { Credential } from './credential.ts';

export interface Audio {
  /** Without parameters, such as `audio/ogg`. */
  mimeType: string;
  bytes: Buffer;
  /** A code such as `pt`. */
  language?: string;
}

export interface Transcriber {
  /** The model's name in the config. */
  name: string;
  credential?: Credential;
  /** Overrides the default timeout, which suits hosted models. */
  timeoutSeconds?: number;
  /** Gives the words, or an empty text if there are none. Throws only a `ModelError` or `TranscriberBusy`. */
  transcribe(audio: Audio, signal: AbortSignal, onUsage?: OnUsage): Promise<string>;
}

/** A local model has too many calls waiting. This is not a failure, and the call can be made later. */
export class TranscriberBusy extends Error {}
