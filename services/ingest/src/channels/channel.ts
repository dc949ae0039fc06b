import type { IncomingHttpHeaders } from 'node:http';
import type { ServiceContext, Stop } from '@recado/platform';
import type { Sender } from '../replies/deliver.ts';

export interface SignedRequest {
  headers: IncomingHttpHeaders;
  query: Record<string, unknown>;
  body: Buffer;
}

/** Where an app meets its users. */
export interface Channel extends Sender {
  /** Verifies a request and stores what it says. Returning acknowledges it, with this body. */
  receive?(context: ServiceContext, request: SignedRequest): Promise<object | undefined>;
  /** Throws if the channel does not answer, or refuses the settings. No user notices it. */
  check?(signal: AbortSignal): Promise<unknown>;
  /** For a channel that Recado connects to. */
  listen?(context: ServiceContext): Stop;
}

/** By app, and then by the channel's name. */
export type Channels = ReadonlyMap<string, ReadonlyMap<string, Channel>>;

export const REQUEST_TIMEOUT_MS = 15_000;
