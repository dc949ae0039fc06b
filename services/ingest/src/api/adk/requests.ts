// The bodies of ADK's requests.
import { AnyObject, CONFIRMATION, Id, inCamelCase, isJsonObject, SpelledEvent } from '@recado/contracts';
import { z } from 'zod';
import { MAX_PARTS, saysSomething, UserParts } from '../parts.ts';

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

const parsedIfJson = (text: unknown): unknown => {
  try {
    return JSON.parse(String(text));
  } catch {
    return undefined;
  }
};

/** ADK's web UI sends the answer as JSON in a string. Only the boolean `true` approves. */
const Confirmation = z
  .object({ functionResponse: z.object({ id: Id, name: z.literal(CONFIRMATION), response: AnyObject }) })
  .transform(({ functionResponse: { id, response } }) => {
    const answer = 'confirmed' in response ? response : parsedIfJson(response.response);
    return { id, approved: isJsonObject(answer) && answer.confirmed === true };
  });
export type Confirmation = z.infer<typeof Confirmation>;

const Confirmations = z.object({ parts: z.array(Confirmation).min(1).max(MAX_PARTS) });
const Said = z.object({ parts: UserParts.refine(saysSomething, 'must hold text or an attachment') });

/** Parsed in two tries, since a Zod union's error would not say what is wrong with an ordinary message. */
const NewMessage = z.unknown().transform((given, context) => {
  const message = inCamelCase(given);
  const confirmations = Confirmations.safeParse(message).data?.parts;
  if (confirmations) return { confirmations };
  const said = Said.safeParse(message);
  for (const { path, message } of said.error?.issues ?? [])
    context.addIssue({ code: 'custom', path, message });
  return said.data ?? z.NEVER;
});

export const Run = body({
  appName: Id,
  userId: Id,
  sessionId: Id,
  newMessage: NewMessage,
  streaming: z.boolean().optional(),
  stateDelta: AnyObject.optional(),
  customMetadata: AnyObject.optional(),
});
export type Run = z.infer<typeof Run>;
