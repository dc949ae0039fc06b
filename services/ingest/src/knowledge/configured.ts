import { canonicalJson, keyOf } from '@recado/contracts';
import { type ServiceContext, sql } from '@recado/platform';
import type { KnowledgeDocument } from '@recado/sdk';
import { changeDocument } from './documents.ts';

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
  const rows = await context.db.all<{
    docId: string;
    configHash: string | null;
    wasConfigured: boolean | null;
  }>(sql`
    select doc_id, case when fact is not null then config_hash end as config_hash, was_configured
    from ingest_documents where app = ${app} and (config_hash is not null or was_configured)`);
  const loaded = new Map(rows.map((row) => [row.docId, row]));

  for (const { id: docId, ...document } of documents) {
    const configHash = keyOf(canonicalJson(document));
    if (loaded.get(docId)?.configHash !== configHash)
      await changeDocument(context, { app, docId }, document, { configHash });
    loaded.delete(docId);
  }
  for (const { docId, wasConfigured } of loaded.values()) {
    if (isUnread(docId)) continue;
    // A document that was edited, and has since left the config, is an ordinary one from now on.
    if (wasConfigured)
      await context.db.run(
        sql`update ingest_documents set was_configured = false where app = ${app} and doc_id = ${docId}`,
      );
    else await changeDocument(context, { app, docId }, null);
  }
}
