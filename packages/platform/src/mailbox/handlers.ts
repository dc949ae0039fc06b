import type { FactData, FactName } from '@recado/contracts';
import type { Transaction } from './mailbox.ts';
import type { Task } from './task.ts';

export interface FactHandler<Name extends FactName> {
  /** May run more than once. If it returns without calling `complete`, the fact is done all the same. */
  run(task: Task<Name>): Promise<void>;
  /** Runs in place of `run` once the attempts are spent. Without it the fact becomes a dead letter. */
  giveUp?(task: Task<Name>): Promise<void>;
  /** For a handler whose commits are brief, and read no row that another lane's commit must be locked out of. */
  commitsInGroups?: boolean;
}

/**
 * For a fact that is quick, or must not wait in its lane. It is handled as it is received, perhaps more than once,
 * and side by side with the others in the same transaction.
 */
export interface ImmediateHandler<Name extends FactName> {
  atOnce(tx: Transaction, data: FactData<Name>): Promise<void>;
}

export type Handlers = Record<string, FactHandler<FactName> | ImmediateHandler<FactName> | undefined>;

/** A fact that could not be handled at once waits in its lane, where it can be retried and can become a dead letter. */
export function inLane(handler: Handlers[string]): FactHandler<FactName> | undefined {
  if (!handler || 'run' in handler) return handler;
  return { run: (task) => task.complete((tx) => handler.atOnce(tx, task.data)) };
}
