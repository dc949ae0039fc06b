// Every passage gets a vector at once: a real one if the embedder answers, or else a fallback that is replaced later.
import { isLocal } from '@recado/contracts';
import {
  type Found,
  type PeriodicJob,
  RetryLater,
  type Spending,
  type Sql,
  type Task,
} from '@recado/platform';
import type { Embedded, Provider } from './provider.ts';
import {
  addVectors,
  ownersWithUnfilled,
  readUnfilled,
  replaceVector,
  type VectorRow,
  withVectors,
} from './store.ts';
import { fallbackVector } from './vector.ts';

const HEAL_BATCH = 100;
const FIRST_REJECTION_WAIT_MS = 5_000;
const LONGEST_REJECTION_WAIT_MS = 24 * 3_600_000;

export async function fillVectors(
  task: Task<'passages.indexed'>,
  db: Sql,
  provider: Provider,
): Promise<void> {
  const { owner, scope, app, passages: indexed } = task.data;
  // A replay or a reindex sends passages again. Those that have a vector are skipped, to avoid paying twice.
  const filled = await withVectors(
    db,
    indexed.map(({ id }) => id),
  );
  const passages = indexed.filter(({ id }) => !filled.has(id));
  const { embedded } = await provider.embed(
    passages.map(({ text }) => text),
    'document',
    { app },
  );
  const rows = passages.map(({ id, text }, index) => ({
    passage: id,
    scope,
    owner: owner.key,
    app,
    text,
    ...rowFor(provider, text, embedded[index], 0),
  }));
  await task.complete((tx) => addVectors(tx, rows));
}

/** Replaces fallback vectors, and those of another model. Its progress is in the rows, so it resumes by itself. */
export function healVectors(
  db: Sql,
  provider: Provider,
  spending: Pick<Spending, 'findWithinBudget'>,
): PeriodicJob {
  return {
    isBulk: true,
    async find(polling, notYetFound) {
      const { embedder, space } = provider;
      if (!embedder) return [];
      const find = (heldApps: string[]): Promise<Found[]> =>
        ownersWithUnfilled(polling, space, heldApps, notYetFound);
      return isLocal(embedder.name) ? find([]) : spending.findWithinBudget(find);
    },
    async run(task) {
      const due = await readUnfilled(db, task.data.owner.key, provider.space, HEAL_BATCH);
      const { embedded, outage } = await provider.embed(
        due.map(({ text }) => text),
        'document',
        { waitedMs: task.waitedMs, skipsPause: task.skipsPause, app: task.data.app },
      );
      const answered = [...due.entries()].filter(([index]) => embedded[index] !== 'unavailable');
      if (answered.length > 0) {
        await task.checkpoint(async (tx) => {
          for (const [index, { passage, text, rejections }] of answered)
            await replaceVector(tx, passage, rowFor(provider, text, embedded[index], rejections));
        });
      }
      if (outage) throw outage;
      if (answered.length === HEAL_BATCH) throw new RetryLater('More vectors are due', 0);
    },
  };
}

function rowFor(
  { space, dimensions }: Provider,
  text: string,
  embedded: Embedded | undefined,
  rejections: number,
): VectorRow {
  if (Array.isArray(embedded))
    return { space, fallback: false, embedding: embedded, rejections: 0, dueAt: null };

  const fallback = { space, fallback: true, embedding: fallbackVector(text, dimensions), rejections };
  if (embedded === 'blank') return { ...fallback, dueAt: null };
  if (embedded !== 'rejected') return { ...fallback, dueAt: Date.now() };
  const waitMs = Math.min(FIRST_REJECTION_WAIT_MS * 2 ** rejections, LONGEST_REJECTION_WAIT_MS);
  return { ...fallback, rejections: rejections + 1, dueAt: Date.now() + waitMs };
}
