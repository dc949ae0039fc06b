// How a fact is stored and read back, whichever release wrote it.
import { z } from 'zod';
import { FACTS, type FactData, type FactName, type FactType } from './facts/index.ts';
import { decodeJson, encodeJson, type JsonObject } from './json.ts';

export interface StoredFact {
  type: string;
  version: number;
  /** The fact's data, as JSON. */
  payload: string;
}

export type Fact = { [Name in FactName]: { name: Name; data: FactData<Name> } }[FactName];

/** A later release wrote the fact. */
export class UnknownFact extends Error {}

const TYPES = FACTS as Record<FactName, FactType<z.ZodType>>;

const NAMES = new Map(
  Object.entries(TYPES).flatMap(([name, { formerNames = [] }]) =>
    [name, ...formerNames].map((type) => [type, name as FactName]),
  ),
);

export const factNameOf = (type: string): FactName | undefined => NAMES.get(type);

export const isBulk = (type: string): boolean => TYPES[factNameOf(type) as FactName]?.isBulk ?? false;

const versionOf = (name: FactName): number => 1 + (TYPES[name].upcasters?.length ?? 0);

export function canRead({ type, version }: Omit<StoredFact, 'payload'>): boolean {
  const name = factNameOf(type);
  return name !== undefined && version <= versionOf(name);
}

export function writeFact<Name extends FactName>(name: Name, data: FactData<Name>): StoredFact {
  return { type: name, version: versionOf(name), payload: encodeJson(data) };
}

export function readFact(stored: StoredFact): Fact {
  const { type, version, payload } = stored;
  if (!canRead(stored)) throw new UnknownFact(`This release cannot read ${type} of version ${version}`);
  const name = factNameOf(type) as FactName;
  const { schema, upcasters = [] } = TYPES[name];
  const data = upcasters
    .slice(version - 1)
    .reduce((older, upcast) => upcast(older, type), decodeJson(payload) as JsonObject);
  schema.parse(data);
  // The parsed copy is dropped, so that the data keeps even the order of its keys.
  return { name, data } as Fact;
}

/** What a fact is about, for an operator: the ids that its data has, and never its text. */
export const Subject = z
  .object({
    app: z.string(),
    user: z.string(),
    session: z.string(),
    messageId: z.string(),
    appVersion: z.number(),
    docId: z.string(),
    job: z.string(),
    isBulk: z.boolean(),
  })
  .partial();
export type Subject = z.infer<typeof Subject>;

export const subjectOf = (json: string): Subject => describeFact({ type: '', payload: json }).subject;

/** The order in which waiting work is served. */
export const URGENCY = { live: 0, background: 1, bulk: 2 } as const;
export type Urgency = (typeof URGENCY)[keyof typeof URGENCY];

/** What a queue needs to know of a fact. It never throws, since even a fact that cannot be read is queued. */
export function describeFact({ type, payload }: Omit<StoredFact, 'version'>): {
  subject: Subject;
  urgency: Urgency;
} {
  try {
    const data = JSON.parse(payload);
    const subject = Subject.parse(data);
    if (subject.isBulk ?? isBulk(type)) return { subject, urgency: URGENCY.bulk };
    const isBackground = TYPES[factNameOf(type) as FactName]?.isBackground?.(data);
    return { subject, urgency: isBackground ? URGENCY.background : URGENCY.live };
  } catch {
    return { subject: {}, urgency: URGENCY.live };
  }
}
