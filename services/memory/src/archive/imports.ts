// An imported session's state has no place in `agent_memories`, and is kept beside it for the export.
import {
  decodeJson,
  encodeJson,
  type ImportedHead,
  type SessionRef,
  sessionKey,
  userKey,
} from '@recado/contracts';
import { type Sql, sql, type Task } from '@recado/platform';

/** The import that was accepted last wins, whichever arrives last. */
export async function keepHead(task: Task<'session.finished' | 'session.imported'>): Promise<void> {
  const { id: factId, data } = task;
  if (!('head' in data) || !data.head) return;
  const session = sessionKey(data);
  await task.commit(async (tx) => {
    const { state, lastUpdateTime } = await readHead(tx, data);
    const head = encodeJson({
      state: data.head?.state ?? state,
      lastUpdateTime: data.head?.lastUpdateTime ?? lastUpdateTime,
    });
    await tx.run(sql`delete from memory_imports where session = ${session} and fact_id < ${factId}`);
    const row = {
      session,
      owner: userKey(data),
      app: data.app,
      sessionId: data.session,
      head,
      factId,
      importedAt: Date.now(),
    };
    await tx.insert('memory_imports', [row], { key: 'session' });
  });
}

export async function readHead(db: Sql, ref: SessionRef): Promise<ImportedHead> {
  const row = await db.first<{ head: string }>(
    sql`select head from memory_imports where session = ${sessionKey(ref)}`,
  );
  return decodeJson(row?.head ?? '{}') as ImportedHead;
}
