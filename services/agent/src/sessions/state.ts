// Session state, one row for each name, so that two sessions that change shared state lose nothing of each other's.
import {
  appKey,
  decodeJson,
  type Event,
  encodeJson,
  isTemporary,
  type JsonObject,
  keyOf,
  type SessionIds,
  type SessionRef,
  sessionKey,
  type UserRef,
  userKey,
  withoutTemporary,
} from '@recado/contracts';
import { type Later, type Sql, sql } from '@recado/platform';
import { messageOf } from '@recado/text';

const scopesOf = (ids: SessionIds): string[] => [appKey(ids.app), userKey(ids), sessionKey(ids)];

export const readState = (db: Sql, ids: SessionIds): Promise<Later<JsonObject>> =>
  readScopes(db, scopesOf(ids));

/** The state of each of these sessions, in one query. */
export async function readStates(db: Sql, refs: SessionRef[]): Promise<JsonObject[]> {
  const scopes = refs.map(scopesOf);
  const rows = await db.all<{ scope: string; entry: string }>(
    sql`select scope, entry from agent_state where scope = any(${[...new Set(scopes.flat())]})`,
  );
  const entries = new Map(scopes.flat().map((scope) => [scope, [] as [string, unknown][]]));
  for (const { scope, entry } of rows) entries.get(scope)?.push(decodeJson(entry) as [string, unknown]);
  return scopes.map((own) => Object.fromEntries(own.flatMap((scope) => entries.get(scope) ?? [])));
}

/** The names that start with `user:`, which outlast every session. */
export const readUserState = (db: Sql, ref: UserRef): Promise<Later<JsonObject>> =>
  readScopes(db, [userKey(ref)]);

/** The names that other sessions can change. */
export const readSharedState = (db: Sql, ref: UserRef): Promise<Later<JsonObject>> =>
  readScopes(db, [appKey(ref.app), userKey(ref)]);

async function readScopes(db: Sql, scopes: string[]): Promise<Later<JsonObject>> {
  const rows = await db.later<{ entry: string }>(
    sql`select entry from agent_state where scope = any(${scopes})`,
  );
  return async () =>
    Object.fromEntries((await rows()).map(({ entry }) => decodeJson(entry) as [string, unknown]));
}

const scopeOf = (ref: SessionRef, name: string): string =>
  name.startsWith('app:') ? appKey(ref.app) : name.startsWith('user:') ? userKey(ref) : sessionKey(ref);

export interface Update {
  name: string;
  change(value: unknown): unknown;
}

export class UpdateFailed extends Error {}

/** Returns the delta with each update applied to its key's stored value. The keys stay locked until the commit. */
export async function applyUpdates(
  tx: Sql,
  ref: SessionRef,
  updates: Update[],
  delta: JsonObject,
): Promise<JsonObject> {
  if (updates.length === 0) return delta;
  const keys = updates.map(({ name }) => keyOf(scopeOf(ref, name), name)).sort();
  // A name that has no row yet cannot be locked by its row.
  for (const key of keys) await tx.write(sql`select pg_advisory_xact_lock(hashtextextended(${key}, 0))`);
  const rows = await tx.all<{ entry: string }>(
    sql`select entry from agent_state where key = any(${keys}) for update`,
  );
  const values = new Map([
    ...rows.map(({ entry }) => decodeJson(entry) as [string, unknown]),
    ...Object.entries(structuredClone(delta)),
  ]);
  for (const { name, change } of updates) {
    try {
      const next = change(values.get(name));
      if (next instanceof Promise) throw new Error('the function must not be async');
      values.set(name, decodeJson(encodeJson(next ?? null)));
    } catch (error) {
      throw new UpdateFailed(`its update of ${name} failed: ${messageOf(error)}`);
    }
  }
  return Object.fromEntries(values);
}

export async function writeState(tx: Sql, ref: SessionRef, delta: JsonObject): Promise<void> {
  const rows = Object.entries(delta)
    .filter(([name]) => !isTemporary(name))
    .map(([name, value]) => {
      const scope = scopeOf(ref, name);
      return {
        key: keyOf(scope, name),
        scope,
        owner: name.startsWith('app:') ? null : userKey(ref),
        app: ref.app,
        entry: encodeJson([name, value]),
        updatedAt: Date.now(),
      };
    });
  await tx.insert('agent_state', rows, {
    key: 'key',
    set: sql`app = excluded.app, entry = excluded.entry, updated_at = excluded.updated_at`,
  });
}

export function withoutTemporaryState(event: Event): Event {
  const delta = event.actions?.stateDelta ?? {};
  if (!Object.keys(delta).some(isTemporary)) return event;
  return { ...event, actions: { ...event.actions, stateDelta: withoutTemporary(delta) } };
}
