// Ingest holds every document whole, so that memory's index can be made again at any age.
import {
  type Document,
  type DocumentIds,
  decodeJson,
  documentKey,
  encodeJson,
  type FactData,
  Refusal,
} from '@recado/contracts';
import {
  requireNotDeleted,
  type ServiceContext,
  type Sql,
  type Statement,
  sql,
  type Table,
} from '@recado/platform';
import { clean, cut, fold } from '@recado/text';

export const documentsTable: Table = {
  name: 'ingest_documents',
  belongsTo: 'app',
  owner: 'key',
  republish: { fact: 'document.changed', column: 'fact', age: 'changed_at' },
};

const LISTED_TITLE_CHARS = 1_000;

/** What a list shows of a document and finds it by, so that it reads no text. */
export function listedColumns(
  docId: string,
  document: Document,
): { title: string; label: string; chars: number } {
  const title = clean(cut(document.title ?? '', LISTED_TITLE_CHARS));
  return { title, label: fold(`${docId}\n${title}`), chars: document.text.length };
}

interface ChangeOptions {
  configHash?: string;
  /** The version that the change was made from, or 0 for a new document. If there is another now, it is refused. */
  version?: number;
  /** Commits with the change. */
  also?(tx: Sql): Promise<void>;
}

/** Gives the document its next version. A null document deletes it. */
export function changeDocument(
  { apps, store }: ServiceContext,
  { app, docId }: DocumentIds,
  document: Document | null,
  { configHash, version, also }: ChangeOptions = {},
): Promise<void> {
  const key = documentKey(app, docId);
  return store.writeAsNext(key, async (tx, generation) => {
    // Reading an upload can take longer than deleting its app.
    if (document) requireNotDeleted(apps, app);
    const before = await tx.first<{ isConfigured: boolean | null }>(sql`
      delete from ingest_documents where key = ${key} returning config_hash is not null or was_configured as is_configured`);
    if (version !== undefined) requireVersion(docId, version, before ? generation - 1 : 0);
    const change = { app, docId, generation, document };
    const wasConfigured = !configHash && Boolean(before?.isConfigured);
    if (document)
      await tx.insert('ingest_documents', [
        {
          key,
          app,
          docId,
          configHash,
          wasConfigured,
          fact: encodeJson(change),
          changedAt: Date.now(),
          ...listedColumns(docId, document),
        },
      ]);
    await tx.publish('document.changed', change);
    await also?.(tx);
  });
}

/** For a caller that ends the owner's generation itself. An owner that is no document has no row. */
export const deleteDocumentRow = (tx: Sql, owner: string): Promise<void> =>
  tx.write(sql`delete from ingest_documents where key = ${owner}`);

function requireVersion(docId: string, expected: number, present: number): void {
  if (expected === present) return;
  const meanwhile = `Someone else has ${present === 0 ? 'deleted' : 'changed'} "${docId}" since you opened it.`;
  throw new Refusal(
    'document-conflict',
    expected === 0 ? `There is already a document "${docId}".` : meanwhile,
  );
}

/** `recado knowledge add` and `knowledgeFiles` make a document of each row or page of a file, under such an id. */
export const isEntryOf = ({ app, docId }: DocumentIds): Statement => sql`
  app = ${app} and starts_with(doc_id, ${`${docId}#`}) and substr(doc_id, ${[...docId].length + 2}::int) ~ '^[0-9a-f]{12}$'`;

/** An upload replaces the file of its name, however that was added. If this is interrupted, the same upload finishes it. */
export async function saveFile(
  context: ServiceContext,
  ids: DocumentIds,
  document: Document,
  options?: ChangeOptions,
): Promise<void> {
  await changeDocument(context, ids, document, options);
  const entries = await context.db.all<DocumentIds>(
    sql`select app, doc_id from ingest_documents where ${isEntryOf(ids)}`,
  );
  for (const entry of entries) await changeDocument(context, entry, null);
}

export async function readDocument(db: Sql, { app, docId }: DocumentIds): Promise<Required<Document>> {
  const row = await db.first<{ fact: string | null }>(
    sql`select fact from ingest_documents where key = ${documentKey(app, docId)}`,
  );
  if (!row) throw new Refusal('not-found', `There is no document "${docId}".`);
  if (!row.fact)
    throw new Refusal('not-found', `An earlier release stored "${docId}" without its text. Add it again.`);
  return documentIn(row.fact);
}

export function documentIn(fact: string | null): Required<Document> {
  const document = fact ? (decodeJson(fact) as FactData<'document.changed'>).document : null;
  return { title: document?.title ?? '', text: document?.text ?? '' };
}

export function listDocuments(db: Sql, app: string, prefix: string): Promise<{ docId: string }[]> {
  return db.all(sql`
    select doc_id from ingest_documents where app = ${app} and starts_with(doc_id, ${prefix}) order by doc_id`);
}
