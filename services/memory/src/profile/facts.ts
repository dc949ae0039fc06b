// What archiving and the profile have to do with each other.
import { ownerOf } from '@recado/contracts';
import type { ServiceContext, Task } from '@recado/platform';
import { archiveEvents } from '../archive/archive.ts';
import { keepHead } from '../archive/imports.ts';
import { forgetArchived, unforgotten } from './forget.ts';
import { journal } from './journal.ts';

/** Archives what has not been forgotten, and has a model learn from it later if the app `learns`. */
export async function remember(
  task: Task<'session.finished' | 'session.imported'>,
  { db, bus }: ServiceContext,
  learns: boolean,
): Promise<void> {
  const isWanted = await unforgotten(task, db);
  if (!isWanted) return;
  const { app, user, generation, session } = task.data;
  await keepHead(task);
  await archiveEvents(task, db, isWanted, async (tx) => {
    if (learns) await tx.tell('profile.due', { app, user, generation, session, archivedBy: task.id });
    tx.afterCommit(() => bus.notify('remembered', 'all', ownerOf(task.data).key));
  });
}

export async function keepRecord(task: Task<'profile.recorded'>, { db, bus }: ServiceContext): Promise<void> {
  if (task.data.kind === 'forgetting') await forgetArchived(task, db);
  await task.complete((tx) => journal.keep(tx, task.data));
  bus.notify('remembered', 'all', task.data.owner.key);
}
