// The bodies of ADK's requests.
import { AnyObject, Id, inCamelCase, isJsonObject, SpelledEvent } from '@recado/contracts';
import { z } from 'zod';
import { saysSomething, UserParts } from '../parts.ts';

const MAX_FIRST_EVENTS = 10_000;

/** ADK's server takes each field of a body in snake_case too, and null for one that is left out. */
function body<Shape extends z.ZodRawShape>(shape: Shape): z.ZodType<z.infer<z.ZodObject<Shape>>> {
  const inSnakeCase = (name: string): string => name.replace(/[A-Z]/g, '_$&').toLowerCase();
  const respell = (given: unknown): unknown =>
    isJsonObject(given)
      ? Object.fromEntries(
          Object.keys(shape).map((name) => [name, given[name] ?? given[inSnakeCase(name)] ?? undefined]),
        )
      : given;
  return z.preprocess(respell, z.object(shape));
}

export const CreateSession = body({
  sessionId: Id.optional(),
  state: AnyObject.optional(),
  events: z.array(SpelledEvent).max(MAX_FIRST_EVENTS).optional(),
});
export type CreateSession = z.infer<typeof CreateSession>;

export const UpdateSession = body({ stateDelta: AnyObject });

export const UpdateMemory = body({ sessionId: Id });

export const Run = body({
  appName: Id,
  userId: Id,
  sessionId: Id,
  newMessage: z.preprocess(
    inCamelCase,
    z.object({ parts: UserParts.refine(saysSomething, 'must hold text or an attachment') }),
  ),
  streaming: z.boolean().optional(),
  stateDelta: AnyObject.optional(),
  customMetadata: AnyObject.optional(),
});
export type Run = z.infer<typeof Run>;
