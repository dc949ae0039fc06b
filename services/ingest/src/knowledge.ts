import { canonicalJson, type Document, documentKey, keyOf } from '@recado/contracts';
import { type ServiceContext, type Sql, sql } from '@recado/platform';
import type { KnowledgeDocument } from '@recado/sdk';

/** Gives the document its next version. A null document deletes it. */
export function changeDocument(
  { mailbox }: ServiceContext,
  { app, docId }: { app: string; docId: string },
  document: Document | null,
  configHash?: string,
): Promise<void> {
  const key = documentKey(app, docId);
  return mailbox.writeAsNext(key, async (tx, generation) => {
    await tx.run(sql`delete from ingest_documents where key = ${key}`);
    if (document) await tx.insert('ingest_documents', [{ key, app, docId, configHash }]);
    await tx.tell('document.changed', { app, docId, generation, document });
  });
}

export function listDocuments(db: Sql, app: string, prefix: string): Promise<{ docId: string }[]> {
  return db.all(sql`
    select doc_id from ingest_documents where app = ${app} and starts_with(doc_id, ${prefix}) order by doc_id`);
}

/** Makes the knowledge base agree with the config. What has not changed is not embedded again. */
export async function loadConfiguredKnowledge(
  context: ServiceContext,
  app: string,
  documents: KnowledgeDocument[],
): Promise<void> {
  const rows = await context.db.all<{ docId: string; configHash: string }>(sql`
    select doc_id, config_hash from ingest_documents where app = ${app} and config_hash is not null`);
  const loaded = new Map(rows.map(({ docId, configHash }) => [docId, configHash]));

  for (const { id: docId, ...document } of documents) {
    const hash = keyOf(canonicalJson(document));
    if (loaded.get(docId) !== hash) await changeDocument(context, { app, docId }, document, hash);
    loaded.delete(docId);
  }
  for (const docId of loaded.keys()) await changeDocument(context, { app, docId }, null);
}
