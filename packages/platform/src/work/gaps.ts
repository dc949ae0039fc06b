import { problem } from '@recado/contracts';
import { sql } from '../database/statement.ts';
import { tableOf } from '../store/tables.ts';
import type { Runtime } from './definition.ts';

const GAPS_PER_SWEEP = 500;

/** Asks for the facts that a lane lacks. Those that ingest no longer has are passed over, after a while. */
export async function closeGaps(runtime: Runtime): Promise<void> {
  const { service, db, bus, store, timing, log } = runtime;
  const lanes = tableOf(service, 'lanes');
  const gaps = await db.all<{
    lane: string;
    owner: string;
    fromSeq: number;
    beforeSeq: number;
    since: number;
    session: string;
  }>(sql`
    select lane, lane.owner, next_seq as from_seq, min(seq) as before_seq, min(received_at) as since, min(session) as session
    from ${tableOf(service, 'inbox')} join ${lanes} as lane on lane.id = lane
    where state = 'open' and seq is not null group by lane, lane.owner, next_seq
    having min(seq) > next_seq and min(received_at) < ${Date.now() - timing.graceMs}
    order by since limit ${sql.lit(GAPS_PER_SWEEP)}`);

  const [oldest] = gaps;
  const summary = `In the ${service} service, ${gaps.length} session(s) wait for earlier work that has not arrived`;
  const detail = `${summary}, such as number ${oldest?.fromSeq} of session ${oldest?.session}`;
  if (oldest) runtime.problems.set('gaps', { ...problem('queue', detail, oldest.since), summary });
  else runtime.problems.delete('gaps');

  for (const { since, session, ...gap } of gaps) {
    const next = (await bus.ask('facts.resend', { ...gap, receiver: service })) ?? gap.beforeSeq;
    if (next === gap.fromSeq || Date.now() < since + timing.gapMs) continue;
    log.warn(
      { session, from: gap.fromSeq, before: next },
      'a session goes on without earlier work that is lost',
    );
    await store.transaction(async (tx) => {
      await tx.run(sql`update ${lanes} set next_seq = greatest(next_seq, ${next}) where id = ${gap.lane}`);
      await store.wake(tx, [gap.lane]);
    });
  }
}
