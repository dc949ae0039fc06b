// What an operator can ask of any service. The platform answers, so no service sees these.
import { z } from 'zod';
import { Count, Id, SERVICES, type ServiceName, UserRef } from '../ids.ts';
import { PastProblem, Problem } from '../problems.ts';
import { Nothing } from './nothing.ts';

const Service = z.enum(SERVICES);

export const Copy = z.object({
  id: z.string(),
  service: Service,
  host: z.string(),
  pid: Count,
  slots: Count,
});
export type Copy = z.infer<typeof Copy>;

export const Workload = z.object({
  backlog: Count,
  deadLetters: Count,
  problems: z.array(Problem),
});
export type Workload = z.infer<typeof Workload>;

export const QueueStats = z.object({
  /** Open facts in the inbox. */
  queued: Count,
  /** Lanes that a worker could take now, and lanes that one has. Each needs one slot. */
  runnable: Count,
  active: Count,
  /** How long the longest-waiting runnable lane has waited. */
  oldestWaitMs: Count,
  deadLetters: Count,
  /** By receiver: the facts that this service has published and the receiver has not confirmed. */
  unreceived: z.array(z.object({ receiver: Service, count: Count, oldestMs: Count })),
});
export type QueueStats = z.infer<typeof QueueStats>;

export const Activity = QueueStats.extend({
  copies: z.array(Copy),
  problems: z.array(Problem),
  doneInLastMinute: Count,
  /** Facts that were closed in the last hour after a failed attempt, or are failing now. */
  failuresInLastHour: Count,
});
export type Activity = z.infer<typeof Activity>;

const Named = z.string().nullable().default(null);

export const DeadLetter = z.object({
  id: z.string(),
  service: Service,
  type: z.string(),
  app: Named,
  user: Named,
  session: Named,
  messageId: Named,
  error: z.string(),
  diedAt: z.string().describe('ISO 8601'),
});
export type DeadLetter = z.infer<typeof DeadLetter>;

/** `owner` is the key of the user whose `session` is meant. */
export const ReplayFilter = z.object({
  receiver: Service,
  since: Count.optional(),
  session: Id.optional(),
  owner: z.string().optional(),
});
export type ReplayFilter = z.infer<typeof ReplayFilter>;

const TableCursor = z.object({ table: z.string(), after: z.string() });

const OPERATIONS = {
  ping: { ask: z.object({}), answer: Nothing },
  /** Whether that service has ever run, as far as this one knows. */
  hasStarted: { ask: z.object({ service: Service }), answer: z.boolean() },
  workload: { ask: z.object({}), answer: Workload },
  activity: { ask: z.object({}), answer: Activity },
  problemHistory: { ask: z.object({}), answer: z.array(PastProblem) },
  listDeadLetters: { ask: z.object({ limit: z.int().positive() }), answer: z.array(DeadLetter) },
  /** Without ids, all of them. Answers with the ids that it found. */
  retryDeadLetters: { ask: z.object({ ids: z.array(z.string()).optional() }), answer: z.array(z.string()) },
  /** The same, for giving up on replies that a channel refused. Any other dead letter is work that something still waits for. */
  dismissDeadLetters: { ask: z.object({ ids: z.array(z.string()).optional() }), answer: z.array(z.string()) },
  /**
   * Whether the sender counts a fact as delivered to the receiver, after the id `after` and before the time `before`.
   * With `orTables`, a row that it could republish counts too.
   */
  hasDelivered: {
    ask: z.object({ receiver: Service, after: z.string(), before: Count, orTables: z.boolean() }),
    answer: z.boolean(),
  },
  /** Whether the receiver has yet to confirm a fact that was published before this time. */
  awaitsReceipt: { ask: z.object({ receiver: Service, before: Count }), answer: z.boolean() },
  /** The payload of a large fact. Null if the receiver has confirmed the fact, or its content has been deleted. */
  readFact: {
    ask: z.object({ id: z.string(), receiver: Service }),
    answer: z.object({ type: z.string(), version: Count, payload: z.string() }).nullable(),
  },
  /** The keys of two of the owners whose facts a replay would send, or of as many as there are. */
  replayOwners: { ask: ReplayFilter, answer: z.array(z.string()) },
  countReplay: { ask: ReplayFilter, answer: Count },
  /** Sends one page, of the facts after the id `after`. `last` is missing when there were none. */
  replay: {
    ask: ReplayFilter.extend({ after: z.string(), except: z.array(z.string()).optional() }),
    answer: z.object({ count: Count, last: z.string().optional() }),
  },
  /** Publishes one page of the rows that hold a fact, such as documents, however old they are. */
  republish: {
    ask: z.object({ receiver: Service, before: Count, cursor: TableCursor.optional() }),
    answer: z.object({ next: TableCursor.optional() }),
  },
  /**
   * One step in deleting an app. It gives some of the app's owners, for ingest to erase. If none is left, it deletes the
   * rows that are the app's own. `isClear` says that it found nothing to do.
   */
  clearApp: {
    ask: z.object({ app: Id }),
    answer: z.object({ owners: z.array(z.string()), isClear: z.boolean() }),
  },
  /** The keys of a user's rows in each table that is exported, in pages, and the rows of one such page. */
  listExport: {
    ask: UserRef,
    answer: z.array(z.object({ table: z.string(), as: z.string(), pages: z.array(z.array(z.string())) })),
  },
  readExport: {
    ask: UserRef.extend({ table: z.string(), keys: z.array(z.string()) }),
    answer: z.array(z.unknown()),
  },
};

export type Operation = keyof typeof OPERATIONS;

export const OPERATION_QUERIES = Object.fromEntries(
  SERVICES.flatMap((to) =>
    Object.entries(OPERATIONS).map(([name, query]) => [`${to}.${name}`, { ...query, to }]),
  ),
) as { [Name in Operation as `${ServiceName}.${Name}`]: (typeof OPERATIONS)[Name] & { to: ServiceName } };
