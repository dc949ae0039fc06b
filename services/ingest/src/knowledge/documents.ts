// Ingest holds every document whole, so that memory's index can be made again at any age.
import { canonicalJson, type Document, documentKey, encodeJson, keyOf } from '@recado/contracts';
import { type ServiceContext, type Sql, sql, type Table } from '@recado/platform';
import type { KnowledgeDocument } from '@recado/sdk';

export const documentsTable: Table = {
  name: 'ingest_documents',
  belongsTo: 'app',
  republish: { fact: 'document.changed', column: 'fact', age: 'changed_at' },
};

/** Gives the document its next version. A null document deletes it. */
export function changeDocument(
  { store }: ServiceContext,
  { app, docId }: { app: string; docId: string },
  document: Document | null,
  configHash?: string,
): Promise<void> {
  const key = documentKey(app, docId);
  return store.writeAsNext(key, async (tx, generation) => {
    await tx.run(sql`delete from ingest_documents where key = ${key}`);
    const change = { app, docId, generation, document };
    if (document)
      await tx.insert('ingest_documents', [
        { key, app, docId, configHash, fact: encodeJson(change), changedAt: Date.now() },
      ]);
    await tx.publish('document.changed', change);
  });
}

export function listDocuments(db: Sql, app: string, prefix: string): Promise<{ docId: string }[]> {
  return db.all(sql`
    select doc_id from ingest_documents where app = ${app} and starts_with(doc_id, ${prefix}) order by doc_id`);
}

/**
 * Makes the knowledge base agree with the config. What has not changed is not embedded again, and what
 * came from a file that cannot be read now is not deleted.
 */
export async function loadConfiguredKnowledge(
  context: ServiceContext,
  app: string,
  documents: KnowledgeDocument[],
  isUnread: (docId: string) => boolean = () => false,
): Promise<void> {
  const rows = await context.db.all<{ docId: string; configHash: string | null }>(sql`
    select doc_id, case when fact is not null then config_hash end as config_hash
    from ingest_documents where app = ${app} and config_hash is not null`);
  const loaded = new Map(rows.map(({ docId, configHash }) => [docId, configHash]));

  for (const { id: docId, ...document } of documents) {
    const hash = keyOf(canonicalJson(document));
    if (loaded.get(docId) !== hash) await changeDocument(context, { app, docId }, document, hash);
    loaded.delete(docId);
  }
  for (const docId of loaded.keys())
    if (!isUnread(docId)) await changeDocument(context, { app, docId }, null);
}
