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
  connect(): Promise<Connection>;
  close(): Promise<void>;
}
