// Every passage gets a vector at once: a real one if it can be had, or else a fallback that is healed later.
import type { Chore, Sql, Task } from '@recado/platform';
import type { Embedded, Provider } from './provider.ts';
import { addVectors, anyDue, claimDue, replaceVector, type VectorRow } from './store.ts';
import { fallbackVector } from './vector.ts';

const HEAL_BATCH = 100;
const HEAL_HOLD_MS = 25_000;
const FIRST_REJECTION_WAIT_MS = 5_000;
const LONGEST_REJECTION_WAIT_MS = 24 * 3_600_000;

export async function fillVectors(task: Task<'passages.indexed'>, provider: Provider): Promise<void> {
  const { owner, scope, passages } = task.data;
  const embedded = await provider.embed(
    passages.map(({ text }) => text),
    'document',
  );
  const rows = passages.map(({ id, text }, index) => ({
    passage: id,
    scope,
    owner: owner.key,
    text,
    ...rowFor(provider, text, embedded[index], 0),
  }));
  await task.complete((tx) => addVectors(tx, rows));
}

export function healVectors(db: Sql, provider: Provider): Chore {
  return {
    isDue: async () => provider.isAvailable && anyDue(db),
    async run() {
      const due = await claimDue(db, HEAL_BATCH, HEAL_HOLD_MS);
      const embedded = await provider.embed(
        due.map(({ text }) => text),
        'document',
      );
      for (const [index, { passage, text, rejections }] of due.entries()) {
        await replaceVector(db, passage, rowFor(provider, text, embedded[index], rejections));
      }
      return due.length === HEAL_BATCH && provider.isAvailable;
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
