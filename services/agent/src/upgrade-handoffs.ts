// Releases up to 0.2.0 stored only that a session was handed off. This migration reads the rest from its log.
import { callsOf, type Event, encodeJson, HANDOFF, marksOf } from '@recado/contracts';
import { eachRow, type Sql, sql } from '@recado/platform';
import { writerOf } from './sessions/handoff.ts';
import { afterHappening, type HandoffState, type Happening } from './sessions/handoff-state.ts';
import { readPage } from './sessions/log.ts';
import { asObject } from './tools/arguments.ts';

interface Row {
  key: string;
  lastSeq: number;
  updatedAt: number;
}

export function backfillHandoffs(db: Sql): Promise<void> {
  return eachRow<Row>(db, sql`agent_sessions`, 'key', sql`handed_off`, async (row) => {
    const happenings = await readHappenings(db, row);
    const state = happenings.reduce<HandoffState | undefined>(afterHappening, undefined);
    await db.write(sql`
      update agent_sessions set handoff = ${encodeJson(state)}, is_handoff_unannounced = true where key = ${row.key}`);
  });
}

/** Reads back to the model's last event, since no model is asked during a hand-off. The oldest comes first. */
async function readHappenings(db: Sql, { key, lastSeq, updatedAt }: Row): Promise<Happening[]> {
  const happenings: Happening[] = [];
  for (let after = lastSeq - 1; after >= 0; after--) {
    const [event] = (await readPage(db, key, after, 1)) as [Event];
    const happening = happeningIn(event);
    if (happening) happenings.unshift({ ...happening, seq: 0, at: Math.round(event.timestamp * 1000) });
    if (marksOf(event).model || callsOf(event).length > 0) break;
  }
  return happenings.length > 0
    ? happenings
    : [{ act: lastSeq > 0 ? 'requested' : undefined, seq: 0, at: updatedAt }];
}

function happeningIn(event: Event): Omit<Happening, 'seq' | 'at'> | undefined {
  const { handoffReason, by, screening } = marksOf(event);
  if (handoffReason) return { act: 'requested', reason: handoffReason };
  if (writerOf(event) === 'person') return { act: 'person_wrote', by };
  if (writerOf(event) === 'user')
    return { act: 'user_wrote', message: (screening?.verdict ?? 'passed') === 'passed' ? {} : undefined };
  const call = callsOf(event).find(({ name }) => name === HANDOFF);
  const reason = asObject(call?.args)?.reason;
  return call && { act: 'user_wrote', message: {}, reason: typeof reason === 'string' ? reason : undefined };
}
