// Session state, one row for each name, so that two sessions that change shared state lose nothing of each other's.
import {
  appKey,
  decodeJson,
  type Event,
  encodeJson,
  isTemporary,
  type JsonObject,
  keyOf,
  type SessionRef,
  sessionKey,
  type UserRef,
  userKey,
  withoutTemporary,
} from '@recado/contracts';
import { type Sql, sql } from '@recado/platform';

const scopesOf = (ref: SessionRef): string[] => [appKey(ref.app), userKey(ref), sessionKey(ref)];

export async function readState(db: Sql, ref: SessionRef): Promise<JsonObject> {
  return (await readStates(db, [ref]))[0] ?? {};
}

/** In one query. */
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
export async function readUserState(db: Sql, ref: UserRef): Promise<JsonObject> {
  const rows = await db.all<{ entry: string }>(
    sql`select entry from agent_state where scope = ${userKey(ref)}`,
  );
  return Object.fromEntries(rows.map(({ entry }) => decodeJson(entry) as [string, unknown]));
}

export async function writeState(tx: Sql, ref: SessionRef, delta: JsonObject): Promise<void> {
  const rows = Object.entries(delta)
    .filter(([name]) => !isTemporary(name))
    .map(([name, value]) => {
      const shared = name.startsWith('app:');
      const scope = shared ? appKey(ref.app) : name.startsWith('user:') ? userKey(ref) : sessionKey(ref);
      return {
        key: keyOf(scope, name),
        scope,
        owner: shared ? null : userKey(ref),
        entry: encodeJson([name, value]),
      };
    });
  await tx.insert('agent_state', rows, { key: 'key', set: sql`entry = excluded.entry` });
}

export function withoutTemporaryState(event: Event): Event {
  const delta = event.actions?.stateDelta ?? {};
  if (!Object.keys(delta).some(isTemporary)) return event;
  return { ...event, actions: { ...event.actions, stateDelta: withoutTemporary(delta) } };
}

/** The state that a turn's tools share, and what they have changed in it. */
export class LiveState {
  /** Resolves when the call that is changing the state has ended, if one is. */
  holder?: Promise<void>;
  #seen: Map<string, string>;

  constructor(readonly values: JsonObject) {
    this.#seen = this.#snapshot();
  }

  holdUntil(ended: Promise<unknown>): void {
    this.holder = Promise.allSettled([ended]).then(() => {
      this.holder = undefined;
    });
  }

  /** What changed since the last call. A deleted name becomes null, as ADK has no way to remove one. */
  takeDelta(): JsonObject {
    const [before, now] = [this.#seen, this.#snapshot()];
    this.#seen = now;
    const changed = [...new Set([...before.keys(), ...now.keys()])].filter(
      (name) => before.get(name) !== now.get(name),
    );
    return Object.fromEntries(changed.map((name) => [name, decodeJson(now.get(name) ?? 'null')]));
  }

  /** Undoes what changed since the last `takeDelta`. */
  revert(): void {
    for (const name of Object.keys(this.values)) if (!isTemporary(name)) delete this.values[name];
    for (const [name, json] of this.#seen) this.values[name] = decodeJson(json);
  }

  #snapshot(): Map<string, string> {
    const stored = Object.entries(this.values).filter(([name]) => !isTemporary(name));
    return new Map(stored.map(([name, value]) => [name, encodeJson(value)]));
  }
}
