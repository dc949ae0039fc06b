// Handlers for the facts that affect both the archive and the profile.
import { canonicalJson, type Owner, ownerOf } from '@recado/contracts';
import type { ServiceContext, Task } from '@recado/platform';
import { archiveEvents } from '../archive/archive.ts';
import { keepHead } from '../archive/imports.ts';
import { forgetArchived, unforgotten } from './forget.ts';
import { journal } from './journal.ts';
import { readForgettings, redactArchive } from './redact.ts';

/** Archives what has not been forgotten, and has a model learn from it later if the app `learns`. */
export async function remember(
  task: Task<'session.finished' | 'session.imported'>,
  context: ServiceContext,
  learns: boolean,
): Promise<void> {
  const { db } = context;
  const owner = ownerOf(task.data);
  const forgettings = await readForgettings(db, owner);
  const wanted = unforgotten(task, forgettings);
  if (!wanted) return;
  const { app, user, generation, session } = task.data;
  await keepHead(task);
  await archiveEvents(task, db, wanted, async (tx) => {
    if (learns) await tx.publish('profile.due', { app, user, generation, session, archivedBy: task.id });
    tx.afterCommit(() => announce(context, owner));
  });
  // A session that was forgotten meanwhile, or since an earlier attempt, may have missed the new row.
  const now = await readForgettings(db, owner);
  if (canonicalJson(now) !== canonicalJson(task.fact.attempts > 1 ? [] : forgettings))
    await redactArchive(db, task, owner);
}

export async function keepRecord(task: Task<'profile.recorded'>, context: ServiceContext): Promise<void> {
  const { db, store } = context;
  const { kind, owner, subject, at } = task.data;
  if (kind === 'forgetting') {
    await forgetArchived(task, db);
    await task.commit((tx) => journal.keep(tx, task.data));
    await redactArchive(db, task, owner);
    await task.complete(async (tx) => {
      await store.discardFacts(tx, { owner: owner.key, lane: subject, before: at });
      await tx.publish('session.forgotten', { owner, forgotten: subject, at });
    });
  } else await task.complete((tx) => journal.keep(tx, task.data));
  announce(context, owner);
}

/** Tells the agents that memory has something new on this user. */
export const announce = ({ bus }: ServiceContext, { key }: Owner): void =>
  bus.notify('remembered', 'all', key);
