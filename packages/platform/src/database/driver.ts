import type { Statement } from './statement.ts';

export const POOL_SIZE = 10;
/** To open a connection, or to wait for one of the pool's. */
export const CONNECT_MS = 10_000;

export interface Result {
  rows: unknown[];
  /** The rows that were matched. */
  rowCount?: number | null;
}

/** Statements run in the order in which they are given, whether or not each is awaited. */
export interface Connection {
  query(text: string, values: readonly unknown[]): Promise<Result>;
  release(): void;
}

export interface Driver {
  name: 'postgres' | 'mysql';
  /** Runs first in every transaction. */
  afterBegin?: Statement;
  connect(): Promise<Connection>;
  close(): Promise<void>;
}
