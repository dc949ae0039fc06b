// What a fact's definition says, and how it is routed.
import type { z } from 'zod';

import type { ServiceName } from '../ids.ts';
import { type Owner, ownerOf, type SessionRef, sessionKey } from '../ids.ts';
import type { JsonObject } from '../json.ts';

export interface Route {
  owner: Owner;
  /** The receiver works on one fact of a lane at a time. */
  lane: string;
  /** The fact's place in its lane, counted from 1, where order matters. */
  seq?: number;
  /** Another fact with the same `seq` is still to come, so the lane does not advance after this one. */
  keepsPlace?: boolean;
  /** The session's own id, for operators who replay one session. */
  session?: string;
}

export interface FactType<Schema extends z.ZodType> {
  /** The only service that may publish it. */
  from?: ServiceName;
  schema: Schema;
  route(data: z.infer<Schema>): Route;
  /** The first turns version 1 into version 2, and so on. `type` is the name that the fact is stored under. */
  upcasters?: ((data: JsonObject, type: string) => JsonObject)[];
  formerNames?: string[];
  /** Bulk facts come in large numbers and yield to live work. A single fact can also set `isBulk` in its data. */
  isBulk?: boolean;
  /** Whether no person waits for the fact. Such work yields to live work, and goes before bulk work. */
  isBackground?(data: JsonObject): boolean;
}

export const fact = <Schema extends z.ZodType>(type: FactType<Schema>): FactType<Schema> => type;

export const inSession = (ref: SessionRef): Route => ({
  owner: ownerOf(ref),
  lane: sessionKey(ref),
  session: ref.session,
});
