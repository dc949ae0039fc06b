// Documents as the Knowledge page shows them.
import { type Answer, type Ask, type DocumentIds, documentKey, MAX_DOCUMENT_CHARS } from '@recado/contracts';
import { type ServiceContext, type Sql, sql } from '@recado/platform';
import { clean, cut, fold } from '@recado/text';
import { documentIn, isEntryOf } from './documents.ts';

type Head = Answer<'documents.find'>['documents'][number];
type HeadRow = Omit<Head, 'config'> & { config: Head['config'] | null };

const HEAD = sql`doc_id, coalesce(title, '') as title, coalesce(chars, 0) as chars, changed_at,
  case when config_hash is not null then 'unchanged' when was_configured then 'edited' end as config`;

const toHead = ({ config, ...row }: HeadRow): Head => ({ ...row, config: config ?? undefined });

export async function findDocuments(
  db: Sql,
  { app, text = '', offset, limit }: Ask<'documents.find'>,
): Promise<Answer<'documents.find'>> {
  const found = sql`ingest_documents where app = ${app} and strpos(coalesce(label, doc_id), ${fold(clean(text.trim()))}) > 0`;
  const [rows, { total }] = await Promise.all([
    db.all<HeadRow>(sql`select ${HEAD} from ${found} order by doc_id limit ${limit} offset ${offset}`),
    db.one<{ total: number }>(sql`select count(*) as total from ${found}`),
  ]);
  return { documents: rows.map(toHead), total };
}

export async function showDocument(
  { db, store }: ServiceContext,
  ids: DocumentIds,
): Promise<Answer<'document.read'>> {
  const key = documentKey(ids.app, ids.docId);
  // The version is read first. If the document changes in between, a save is refused, and overwrites nothing.
  const version = await store.generationOf(key);
  const [row, { entries }] = await Promise.all([
    db.first<HeadRow & { fact: string | null }>(
      sql`select ${HEAD}, fact from ingest_documents where key = ${key}`,
    ),
    db.one<{ entries: number }>(
      sql`select count(*) as entries from ingest_documents where ${isEntryOf(ids)}`,
    ),
  ]);
  if (!row) return { entries };
  const { fact, ...head } = row;
  return {
    document: { ...toHead(head), text: cut(documentIn(fact).text, MAX_DOCUMENT_CHARS), version },
    entries,
  };
}
