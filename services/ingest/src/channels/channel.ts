import type { IncomingHttpHeaders } from 'node:http';
import type { FactData } from '@recado/contracts';
import type { ServiceContext, Stop } from '@recado/platform';

export type Reply = FactData<'reply.due'> & {
  /** The same in every attempt. */
  id: string;
};

/** One request to the channel. It throws `Hopeless` for a refusal, and `RetryLater` if it is told to wait. */
export type Step = (signal: AbortSignal) => Promise<unknown>;

export interface SignedRequest {
  headers: IncomingHttpHeaders;
  query: Record<string, unknown>;
  body: Buffer;
}

/** Where an app meets its users. */
export interface Channel {
  /** What sending the reply takes. The same reply gives the same steps, since those that are done are counted. */
  stepsFor(context: ServiceContext, reply: Reply): Step[];
  /** Verifies a request and stores what it says. Returning acknowledges it, with this body. */
  receive?(context: ServiceContext, request: SignedRequest): Promise<object | undefined>;
  /** For a channel that Recado connects to. */
  listen?(context: ServiceContext): Stop;
}

/** By app, and then by the channel's name. */
export type Channels = ReadonlyMap<string, ReadonlyMap<string, Channel>>;

export const REQUEST_TIMEOUT_MS = 15_000;
