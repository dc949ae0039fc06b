// How a service declares a table. Erasure, the deletion of sessions and apps, retention, pruning and the export all follow
// from the declaration, and a test fails for a table that has none.
import type { FactName, Owner, ServiceName } from '@recado/contracts';
import { DAY_MS } from '@recado/text';
import { type Sql, type Statement, sql } from '../database/sql.ts';
import { HISTORY_MS } from './problem-history.ts';
import type { Transaction } from './transaction.ts';

export type Table = SharedTable | UserTable | SessionTable;

interface AnyTable {
  name: string;
  /** The primary key's column, by default `key`. Only `export` and `republish` read it. */
  key?: string;
  /** The column with the app's name. In an app's table, and in one that expires by age, it is by default `app`. */
  app?: string;
  /** Runs at an app's deletion, once its users are erased, for its rows that no such column finds. It may run again. */
  onAppDeletion?(tx: Sql, app: string): Promise<void>;
  /** The rows that are still needed. Only an erasure deletes them. */
  keepWhile?: Statement;
  /** Rows are deleted when the time in this column is older than `afterMs`, by default RECADO_REPLAY_DAYS. */
  prune?: { age: string; afterMs?: number; where?: Statement };
  /** Each row has this fact's data in `column`, so a subscriber with an empty database gets it at any age. */
  republish?: { fact: FactName; column: string; age: string };
}

/** A table with no user's id or text, or with only what an app shares among all its users. */
interface SharedTable extends AnyTable {
  belongsTo: 'app' | 'nobody';
  /** For rows that are owners themselves, as documents are: the column with the owner's key. */
  owner?: string;
}

/** Erasing a user deletes the rows that have the user's key. */
interface UserTable extends AnyTable {
  belongsTo: 'user';
  /** The column with that key, by default `owner`. */
  owner?: string;
  /** Runs before an erasure, for a table in which some rows have no owner yet. */
  beforeErasure?(tx: Sql): Promise<void>;
  /** Clears these columns in place of deleting the rows, for a row that is still counted. It must clear the owner. */
  onErasure?: Statement;
  /** What `retentionDays` does: expire rows by their own age, or leave that to the table whose rows they go with. */
  expiry: Expiry | { with: string } | 'never';
  /** Where the export shows the rows: in a list of their own, in its sessions or profile, or nowhere if they are derived. */
  export: ExportedList | 'in sessions' | 'in profile' | 'derived';
}

/** Its rows also go when their session is deleted or expires. */
export interface SessionTable extends Omit<UserTable, 'belongsTo' | 'expiry'> {
  belongsTo: 'session';
  /** The column with the session's key, by default `session`. */
  session?: string;
  /** For a table with no owner column: the table of sessions, with which its foreign key deletes it. */
  parent?: string;
  /** What `DELETE S` does in place of deleting the rows. They are still deleted when the session expires. */
  onDelete?: 'keep' | { set(): Statement; where: Statement };
  /** For rows that may also expire before their session, or that have none. */
  expiry?: Expiry;
}

/** The table must have the app's name in a column. */
export interface Expiry {
  /** The column with a time in milliseconds, or else the condition that a row is older than a time. */
  age: string | ((db: Sql, before: number) => Statement);
  where?: Statement;
  /** The column with the lane in which the rows are deleted, by default the owner's. */
  lane?: string;
  /** The column with the session's own id. The session's ended jobs are removed, since they show it. */
  sessionId?: string;
  /** Each row is a session, and its `lane` column is the session's key. Its rows in all session tables expire with it. */
  endsSession?: true;
  /** Clears these columns in place of deleting the row. It must clear `age`. */
  set?: Statement;
  /** Deletes one row, found by `key`, and whatever was made from it. */
  remove?(tx: Transaction, owner: Owner, key: number): Promise<void>;
}

interface ExportedList {
  /** The list's name in the export. */
  as: string;
  columns: Statement;
  where?: Statement;
  orderBy?: Statement;
  /** How many rows are held in memory at once, by default 100. */
  pageSize?: number;
  /** By default an item is its row, with the columns' names in camel case. */
  toItem?(row: never): unknown;
}

export const holdsUserData = (table: Table): table is UserTable | SessionTable =>
  table.belongsTo === 'user' || table.belongsTo === 'session';

export function appColumnOf(table: Table): string | undefined {
  const expires = holdsUserData(table) && typeof table.expiry === 'object' && 'age' in table.expiry;
  return table.app ?? (expires || (table.belongsTo === 'app' && !table.onAppDeletion) ? 'app' : undefined);
}

/** The condition that a row is this owner's. */
export const isOwnedBy = (table: UserTable | SessionTable, owner: string): Statement =>
  'parent' in table && table.parent
    ? sql`session in (select key from ${sql.id(table.parent)} where owner = ${owner})`
    : sql`${sql.id(table.owner ?? 'owner')} = ${owner}`;

export const isDeletable = ({ keepWhile }: Table): Statement =>
  keepWhile ? sql`(${keepWhile}) is not true` : sql`true`;

/** The platform's own tables. Lanes come first: deleting them takes the lease from any worker that is still busy. */
const OF_USERS = ['lanes', 'inbox', 'outbox'] as const;
const OF_NOBODY = ['unreceived', 'subscribers', 'catch_ups', 'generations', 'migrations'] as const;

/** Every table carries its service's name, so that services can share a database without sharing a table. */
export const tableOf = (
  service: ServiceName,
  name: (typeof OF_USERS | typeof OF_NOBODY)[number] | 'outages' | 'crashes' | 'measurements',
): Statement => sql.id(`${service}_${name}`);

/** How long measurements wait for a subscriber that has never run. */
const UNPUBLISHED_MS = 400 * DAY_MS;

/** For a table of problems, which name an app in their words. */
const deletingMentions =
  (table: string): AnyTable['onAppDeletion'] =>
  (tx, app) =>
    tx.write(sql`delete from ${sql.id(table)} where position(${` app "${app}"`} in detail) > 0`);

export const platformTables = (service: ServiceName): Table[] => [
  ...OF_USERS.map(
    (name): Table => ({
      name: `${service}_${name}`,
      belongsTo: 'user',
      app: name === 'lanes' ? 'app' : undefined,
      expiry: 'never',
      export: 'derived',
    }),
  ),
  ...OF_NOBODY.map((name): Table => ({ name: `${service}_${name}`, belongsTo: 'nobody' })),
  { name: `${service}_outages`, belongsTo: 'nobody', onAppDeletion: deletingMentions(`${service}_outages`) },
  { name: `${service}_crashes`, belongsTo: 'nobody', key: 'worker', prune: { age: 'found_at' } },
  {
    name: `${service}_measurements`,
    belongsTo: 'nobody',
    key: 'id',
    prune: { age: 'made_at', afterMs: UNPUBLISHED_MS },
  },
  {
    name: `${service}_problems`,
    belongsTo: 'nobody',
    key: 'id',
    prune: { age: 'seen_at', afterMs: HISTORY_MS },
    onAppDeletion: deletingMentions(`${service}_problems`),
  },
];
