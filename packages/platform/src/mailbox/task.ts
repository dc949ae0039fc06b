import { decodeJson, FACTS, type FactData, type FactName } from '@recado/contracts';
import type { Envelope } from '../bus/transport.ts';
import type { Log } from '../log.ts';
import type { Transaction } from './mailbox.ts';

/** One attempt at one fact, under the lease of its lane. */
export interface Task<Name extends FactName> {
  /** The fact's id. Ids sort in the order in which facts were told, whatever order they arrive in. */
  id: string;
  data: FactData<Name>;
  /** Counted from 1. */
  attempt: number;
  /** Aborts when the lease is lost, or when the process must stop before the task is done. */
  signal: AbortSignal;
  log: Log;
  /** Commits a step, unless the lease was lost. */
  commit<T>(write: (tx: Transaction) => Promise<T>): Promise<T>;
  /** Commits the last step together with the mark that the fact is done. */
  complete(write: (tx: Transaction) => Promise<unknown>): Promise<void>;
}

/** Thrown by a task that was told to wait. The wait holds no worker and costs no attempt. */
export class RetryLater extends Error {
  constructor(
    message: string,
    readonly delayMs: number,
  ) {
    super(message);
  }
}

/** Thrown by a task that no further attempt can help. Its fact becomes a dead letter at once. */
export class Hopeless extends Error {}

/** Throws if this release cannot read the fact. */
export function dataOf({ type, version, payload }: Pick<Envelope, 'type' | 'version' | 'payload'>): unknown {
  const known = Object.hasOwn(FACTS, type) ? FACTS[type as FactName] : undefined;
  if (known?.version !== version) throw new Error(`This release cannot read ${type} of version ${version}`);
  const data = decodeJson(payload);
  known.schema.parse(data);
  // The parsed copy is dropped, so that the data keeps even the order of its keys.
  return data;
}
