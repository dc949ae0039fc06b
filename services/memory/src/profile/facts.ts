// What archiving and the profile have to do with each other.
import { type Owner, ownerOf } from '@recado/contracts';
import type { ServiceContext, Task } from '@recado/platform';
import { archiveEvents } from '../archive/archive.ts';
import { keepHead } from '../archive/imports.ts';
import { forgetArchived, unforgotten } from './forget.ts';
import { journal } from './journal.ts';

/** Archives what has not been forgotten, and has a model learn from it later if the app `learns`. */
export async function remember(
  task: Task<'session.finished' | 'session.imported'>,
  context: ServiceContext,
  learns: boolean,
): Promise<void> {
  const isWanted = await unforgotten(task, context.db);
  if (!isWanted) return;
  const { app, user, generation, session } = task.data;
  await keepHead(task);
  await archiveEvents(task, context.db, isWanted, async (tx) => {
    if (learns) await tx.publish('profile.due', { app, user, generation, session, archivedBy: task.id });
    tx.afterCommit(() => announce(context, ownerOf(task.data)));
  });
}

export async function keepRecord(task: Task<'profile.recorded'>, context: ServiceContext): Promise<void> {
  if (task.data.kind === 'forgetting') await forgetArchived(task, context.db);
  await task.complete((tx) => journal.keep(tx, task.data));
  announce(context, task.data.owner);
}

/** Tells the agents that this user is no longer a stranger. */
export const announce = ({ bus }: ServiceContext, { key }: Owner): void =>
  bus.notify('remembered', 'all', key);
