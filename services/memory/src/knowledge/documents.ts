import { appKey, documentKey, keyOf } from '@recado/contracts';
import { sql, type Task } from '@recado/platform';
import { clean } from '@recado/text';
import { indexSources, removePassages } from '../index/keywords.ts';
import { passagesOfDocument } from '../index/passages.ts';

/** Indexes the new version, if there is one, and then swaps it for the old one in a single commit. */
export async function replaceDocument(task: Task<'document.changed'>): Promise<void> {
  const { app, docId, generation, document } = task.data;
  const owner = documentKey(app, docId);
  const place = { owner: { key: owner, generation }, scope: appKey(app), parent: owner, ids: { app } };
  const source = keyOf(owner, generation);

  if (document) {
    const texts = passagesOfDocument(document);
    await indexSources(task, place, [{ key: source, seq: 0, author: '', writtenAt: 0, texts }]);
  }
  await task.complete(async (tx) => {
    await removePassages(tx, sql`owner = ${owner} and source <> ${source}`);
    await tx.run(sql`delete from memory_documents where owner = ${owner}`);
    if (document)
      await tx.insert('memory_documents', [{ source, owner, docId, title: clean(document.title ?? '') }]);
    // With no passages this still carries the new generation, which deletes the old vectors.
    else await tx.tell('passages.indexed', { owner: place.owner, scope: place.scope, passages: [] });
  });
}
