import { EmbeddedPostgres } from '@recado/platform/database/pglite';
import { migrate } from '@recado/platform/database/schema';
import { platformMigrations } from '@recado/platform/store/migrations';
import { expect, onTestFinished, test, vi } from 'vitest';
import { migrations } from '../src/migrations.ts';
import { sessionQueries } from '../src/sessions/queries.ts';
import { writeState } from '../src/sessions/state.ts';
import { createSession } from '../src/sessions/store.ts';

test('a list of sessions has the state of each, in two queries', async () => {
  const postgres = await EmbeddedPostgres.inMemory('migrated');
  onTestFinished(() => postgres.close());
  const db = postgres.database();
  await migrate(db, 'agent', { ...platformMigrations('agent'), ...migrations });
  const user = { app: 'shop', user: 'ana', generation: 0 };
  const names = ['a', 'b', 'c', 'd'];
  for (const session of names) {
    await createSession(db, { ...user, session });
    await writeState(db, { ...user, session }, { session, 'user:size': 38 });
  }

  const borrowed = vi.spyOn(postgres, 'borrow');
  const { 'session.list': list } = sessionQueries([], { db, store: { async requireGeneration() {} } });
  const { sessions } = await list({ ...user, after: 0, limit: 10 });

  expect(sessions.map(({ state }) => state)).toEqual(names.map((session) => ({ session, 'user:size': 38 })));
  expect(borrowed).toHaveBeenCalledTimes(2);
});
