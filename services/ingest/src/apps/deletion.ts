// Deletes an app. The request only takes it out of the registry, and leaves a fact. That fact's task erases the app's
// owners as users are erased, and has each service delete the rest. It keeps no progress: each run asks what is left.
import { setTimeout as sleep } from 'node:timers/promises';
import { OPTIONAL_SERVICES, Refusal, SERVICES, type ServiceName } from '@recado/contracts';
import {
  type FactHandler,
  PermanentFailure,
  RetryLater,
  type ServiceContext,
  sql,
  type Task,
} from '@recado/platform';
import { deleteDocumentRow } from '../knowledge/index.ts';
import { eraseOwner } from '../users/erase.ts';
import { changeApp, findApp } from './store.ts';

/** A request that was let in just before the deletion has this long to commit, and is then erased with the rest. */
const SETTLE_MS = 1_000;
const POLL_MS = 100;
const RECEIPTS_MS = 5_000;
/** A step may delete a whole knowledge index. */
const STEP_MS = 120_000;
const PING_MS = 2_000;
/** The range of the pause after which a service that was away is asked again. */
const SHORTEST_PAUSE_MS = 500;
const LONGEST_PAUSE_MS = 30_000;

/** A repeat searches every service again, which also clears one that was restored from a backup. */
export async function deleteApp(context: ServiceContext, name: string): Promise<void> {
  if (context.apps.configured.has(name))
    throw new Refusal('app-conflict', `The app "${name}" is in the config, so it cannot be deleted here.`);
  await changeApp(context, name, async (tx, row) => {
    if (!row)
      throw new Refusal('unknown-app', `There is no app named "${name}" that was made from a template.`);
    await tx.publish('deletion.due', { name });
    return {
      ...row,
      live: null,
      trial: null,
      share: null,
      keys: [],
      deletedAt: Date.now(),
      isDeleting: true,
    };
  });
  context.bus.notify('access', 'all', {});
}

export const deletionHandler = (context: ServiceContext): FactHandler<'deletion.due'> => ({
  async run(task) {
    const { name } = task.data;
    const row = await findApp(context.db, name);
    const startedAt = Date.now();
    if (!row?.isDeleting) return;
    if (context.apps.configured.has(name))
      throw new PermanentFailure(`The app "${name}" came into the config before its deletion was done`);

    for (const service of SERVICES)
      if (!(await clear(context, task, service)))
        throw new RetryLater('More of the app is to be erased', POLL_MS);
    const unsettledMs = (row.deletedAt ?? 0) + SETTLE_MS - startedAt;
    if (unsettledMs > 0) throw new RetryLater('Requests to the app may still be running', unsettledMs);

    await changeApp(context, name, async (tx, now = row) => {
      if (now.revision !== row.revision) throw new RetryLater('The deletion was asked for again', 0);
      await tx.write(sql`update ingest_apps set knowledge_hash = null where name = ${name}`);
      return { ...now, deletedAt: Date.now(), isDeleting: false };
    });
  },
});

/** Takes one step in a service, and says whether that had nothing of the app left. */
async function clear(
  context: ServiceContext,
  task: Task<'deletion.due'>,
  service: ServiceName,
): Promise<boolean> {
  const { bus, store } = context;
  const { name: app } = task.data;
  if (OPTIONAL_SERVICES.includes(service) && !(await store.outbox.subscribers.hasStarted(service)))
    return true;

  const { owners, isClear } = await untilReceived(context, service)
    .then(() => bus.ask(`${service}.clearApp`, { app }, STEP_MS))
    .catch((error: unknown) => {
      if (!(error instanceof Refusal)) throw error;
      const pauseMs = Math.min(
        Math.max((Date.now() - task.fact.receivedAt) / 4, SHORTEST_PAUSE_MS),
        LONGEST_PAUSE_MS,
      );
      throw new RetryLater(`The deletion waits for the ${service} service`, Math.ceil(pauseMs));
    });
  // Its staff may have just lost the app.
  if (service === 'ingest' && owners.length === 0 && !isClear) bus.notify('access', 'all', {});
  for (const owner of owners) {
    task.signal.throwIfAborted();
    await eraseInApp(context, app, owner);
  }
  return isClear;
}

/** Until a service has an owner's erasure, an older fact that is still on its way could leave rows there. */
async function untilReceived({ bus }: ServiceContext, receiver: ServiceName): Promise<void> {
  await bus.ask(`${receiver}.ping`, {}, PING_MS);
  const before = Date.now();
  while (await bus.ask('ingest.awaitsReceipt', { receiver, before })) {
    if (Date.now() > before + RECEIPTS_MS) throw new Refusal('unavailable', 'Facts are still on their way.');
    await sleep(POLL_MS);
  }
}

/** Unlike a user's own erasure, it keeps no opt-out and records no event. */
function eraseInApp(context: ServiceContext, app: string, key: string): Promise<void> {
  return eraseOwner(context, key, async (tx) => {
    // A worker that has lost its lease must not erase a user of a later app of this name.
    if (!(await tx.first(sql`select 1 from ingest_apps where name = ${app} and is_deleting for share`)))
      throw new RetryLater('Another worker has finished the deletion', 0);
    await deleteDocumentRow(tx, key);
  });
}
