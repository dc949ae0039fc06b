// Replay opens retained outbox rows again. From there they travel as any fact does, and a receiver that
// still has one ignores it.
import type { ServiceName } from '@recado/contracts';
import type { Envelope } from '../bus/transport.ts';
import { list, type Sql, type Statement, sql } from '../database/sql.ts';
import type { Mailbox } from '../mailbox/mailbox.ts';
import { ENVELOPE_COLUMNS, firstIdAt } from '../mailbox/outbox.ts';
import type { OperationAnswer, OperationAsk, ReplayFilter } from './contract.ts';

/** Lets the sender add what it has learnt since it told a fact. Returns the new payload, if there is one. */
export type Reviser = (
  tx: Sql,
  fact: Pick<Envelope, 'type' | 'version' | 'payload'>,
) => Promise<string | undefined>;

const PAGE = 100;

const matching = (service: ServiceName, { receiver, since, session }: ReplayFilter): Statement => sql`
  ${sql.id(`${service}_outbox`)} where receiver = ${receiver} and id >= ${firstIdAt(since ?? 0)}
  ${session === undefined ? sql`` : sql`and session = ${session}`}`;

export async function countReplay(db: Sql, service: ServiceName, filter: ReplayFilter): Promise<number> {
  return (await db.one<{ count: number }>(sql`select count(*) as count from ${matching(service, filter)}`))
    .count;
}

export async function replayPage(
  mailbox: Mailbox,
  service: ServiceName,
  { after, ...filter }: OperationAsk<'replay'>,
  revise?: Reviser,
): Promise<OperationAnswer<'replay'>> {
  const outbox = sql.id(`${service}_outbox`);
  const page = await mailbox.transaction(async (tx) => {
    const ids = await tx.all<{ id: string }>(sql`
      select id from ${matching(service, filter)} and id > ${after} order by id limit ${sql.lit(PAGE)}`);
    if (ids.length === 0) return [];
    const inPage = sql`id in ${list(ids.map(({ id }) => id))}`;
    await tx.run(sql`update ${outbox} set closed_at = null, sent_at = ${Date.now()} where ${inPage}`);

    const facts = await tx.all<Omit<Envelope, 'sender'>>(
      sql`select ${ENVELOPE_COLUMNS} from ${outbox} where ${inPage}`,
    );
    for (const fact of facts) {
      const payload = await revise?.(tx, fact);
      if (payload === undefined) continue;
      await tx.run(sql`update ${outbox} set payload = ${payload} where id = ${fact.id}`);
      fact.payload = payload;
    }
    return facts.sort((a, b) => (a.id < b.id ? -1 : 1));
  });
  await Promise.all(page.map((fact) => mailbox.outbox.send({ ...fact, sender: service })));
  return { count: page.length, last: page.at(-1)?.id };
}
