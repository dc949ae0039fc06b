import { appKey, documentKey, keyOf } from '@recado/contracts';
import { inBatches, list, sql, type Table, type Task } from '@recado/platform';
import { clean } from '@recado/text';
import { indexSources, passageIdsOf, removePassages } from '../index/keywords.ts';
import { passagesOfDocument } from './passages.ts';

const IDS_PER_STATEMENT = 1_000;

export const documentsTable: Table = {
  name: 'memory_documents',
  belongsTo: 'app',
  onAppDeletion: (tx, app) => tx.write(sql`delete from memory_documents where app_key = ${appKey(app)}`),
};

/** Indexes the new version, if there is one, and then swaps it for the old one in a single commit. */
export async function replaceDocument(task: Task<'document.changed'>): Promise<void> {
  const { app, docId, generation, document } = task.data;
  const owner = documentKey(app, docId);
  const place = { owner: { key: owner, generation }, scope: appKey(app), parent: owner, ids: { app } };
  const source = keyOf(owner, generation);
  const version = {
    key: source,
    seq: 0,
    author: '',
    writtenAt: 0,
    texts: document ? passagesOfDocument(document) : [],
  };
  const current = new Set(passageIdsOf(version));

  await indexSources(task, place, [version]);
  await task.complete(async (tx) => {
    // After a replay, this version may already be indexed, split differently by an earlier release.
    const held = await tx.all<{ id: string }>(sql`select id from memory_passages where owner = ${owner}`);
    const stale = held.map(({ id }) => id).filter((id) => !current.has(id));
    for (const ids of inBatches(stale, IDS_PER_STATEMENT)) await removePassages(tx, sql`id in ${list(ids)}`);
    await tx.run(sql`delete from memory_documents where owner = ${owner}`);
    if (document)
      await tx.insert('memory_documents', [
        { source, owner, appKey: place.scope, docId, title: clean(document.title ?? '') },
      ]);
    // With no passages this still carries the new generation, which deletes the old vectors.
    else await tx.publish('passages.indexed', { owner: place.owner, scope: place.scope, passages: [] });
  });
}
