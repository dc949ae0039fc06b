// A user's other sessions may have recalled passages of a forgotten one, and their archive holds those copies too.
import {
  encodeJson,
  type Forgetting,
  MAY_HOLD_RECALLED,
  type Owner,
  withoutForgotten,
} from '@recado/contracts';
import { type Sql, sql } from '@recado/platform';
import { contentBeside } from '../archive/attachments.ts';
import { parseEvents, sourceKey } from '../archive/events.ts';
import { idsOf, lockRow } from '../archive/rows.ts';
import type { Committer } from '../index/keywords.ts';
import { journal } from './journal.ts';

export async function readForgettings(db: Sql, owner: Owner): Promise<Forgetting[]> {
  const records = await journal.read(db, owner, sql`kind = 'forgetting'`);
  return records.map(({ subject, at }) => ({ forgotten: subject, at }));
}

export async function redactArchive(db: Sql, committer: Committer, owner: Owner): Promise<void> {
  const forgettings = await readForgettings(db, owner);
  const holds = MAY_HOLD_RECALLED.map((text) => sql`position(${text} in content) > 0`);
  const rows = await db.all<{ id: number }>(sql`
    select id from agent_memories where owner = ${owner.key} and fact_id is not null and (${sql.join(holds, ' or ')})`);
  for (const { id } of rows) await committer.commit((tx) => redactRow(tx, owner, id, forgettings));
}

async function redactRow(
  tx: Sql,
  { key, generation }: Owner,
  id: number,
  forgettings: Forgetting[],
): Promise<void> {
  const row = await lockRow(tx, key, id);
  if (!row) return;
  const ref = { ...idsOf(row), generation };
  const events = parseEvents(row).map((before) => ({
    before,
    after: withoutForgotten(before, ref, forgettings),
  }));
  if (events.every(({ before, after }) => before === after)) return;
  await tx.run(
    sql`update agent_memories set content = ${encodeJson(events.map(({ after }) => after))} where id = ${id}`,
  );

  // An event's key depends on its content.
  for (const { before, after } of events.filter(({ before, after }) => before.content !== after.content)) {
    const old = sourceKey(ref, before);
    const source = sourceKey(ref, after);
    await tx.run(sql`delete from memory_events where source = ${source}`);
    await tx.run(
      sql`update memory_events set source = ${source}, content = ${contentBeside(after, id).content} where source = ${old}`,
    );
    await tx.run(sql`update memory_passages set source = ${source} where owner = ${key} and source = ${old}`);
  }
}
