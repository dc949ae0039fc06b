// A service whose database was restored from a backup has gone back in time. It finds that out when it starts: a sender
// has a receipt for a fact that is newer than any that the service knows of.
import type { ServiceName } from '@recado/contracts';
import type { Sql } from '../database/sql.ts';
import { sql } from '../database/sql.ts';
import { every, type Stop } from '../lifecycle.ts';
import type { Runtime } from '../work/definition.ts';
import { firstIdAt, timeOf } from '../work/outbox.ts';
import { tableOf } from '../work/tables.ts';
import { SENDERS } from './operator.ts';

/** Facts do not arrive quite in the order of their ids. */
const DISORDER_MS = 5_000;

/** The newest fact that a service's database knows of, and when it was asked. */
interface Horizon {
  after: string;
  before: number;
}

/** Ingest keeps no row of an outcome's fact, so it goes by the inputs that it has told. An empty database has none. */
export async function horizonOf(db: Sql, service: ServiceName): Promise<Horizon | undefined> {
  const before = Date.now();
  const newest = await db.first<{ id: string }>(sql`
    select id from ${tableOf(service, service === 'ingest' ? 'outbox' : 'inbox')}
    where id < ${firstIdAt(2 * before)} order by id desc limit 1`);
  return newest && { after: newest.id, before };
}

/** Asks each sender until it answers. A fact that was not missing after all changes nothing. */
export function catchUp({ service: receiver, bus, log, timing }: Runtime, horizon: Horizon): Stop {
  const unasked = new Set(SENDERS[receiver]);

  async function ask(sender: ServiceName): Promise<void> {
    if (!(await bus.ask(`${sender}.hasDelivered`, { receiver, ...horizon }, timing.sweepMs))) return;
    const since = timeOf(horizon.after) - DISORDER_MS;
    log.info(
      { sender, since: new Date(since) },
      'asking again for the facts that a restored backup would lack',
    );
    for (let after: string | undefined = ''; after !== undefined; )
      after = (await bus.ask(`${sender}.replay`, { receiver, since, after })).last;
  }

  return every(timing.sweepMs, async () => {
    for (const sender of unasked)
      await ask(sender).then(
        () => unasked.delete(sender),
        () => {},
      );
  });
}
