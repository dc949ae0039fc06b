import { addColumns, columnTypes, createTable, type Sql, sql } from '@recado/platform';
import { documentIn, listedColumns } from './documents.ts';

export async function addDocumentTitles(db: Sql): Promise<void> {
  const { text } = columnTypes(db);
  await addColumns(db, 'ingest_documents', {
    title: text,
    label: text,
    chars: 'int',
    was_configured: 'boolean',
  });
  await db.run(sql`create index ingest_documents_by_app on ingest_documents (app, doc_id)`);

  // Postgres's own JSON functions refuse NUL and lone surrogates, which a document may hold.
  for (let after = ''; ; ) {
    const rows = await db.all<{ key: string; docId: string; fact: string | null }>(
      sql`select key, doc_id, fact from ingest_documents where key > ${after} order by key limit 50`,
    );
    if (rows.length === 0) return;
    for (const { key, docId, fact } of rows) {
      const { title, label, chars } = listedColumns(docId, documentIn(fact));
      await db.run(
        sql`update ingest_documents set title = ${title}, label = ${label}, chars = ${chars} where key = ${key}`,
      );
      after = key;
    }
  }
}

export async function createQuestions(db: Sql): Promise<void> {
  const { key, id, text } = columnTypes(db);
  await createTable(
    db,
    'ingest_questions',
    `key ${key} primary key, -- that of the user's message, which its retries share
    owner ${key} not null,
    session ${key} not null,
    app ${id} not null,
    user_id ${id} not null,
    session_id ${id} not null,
    seq bigint not null, -- of the message, or of its last retry
    text ${text} not null,
    found_nothing boolean not null,
    handed_off boolean not null,
    rated_down boolean not null,
    asked_at bigint not null,
    closed_at bigint -- when it was answered or dismissed
    `,
    { by_owner: 'owner', by_session: 'session' },
  );
  await db.run(
    sql`create index ingest_questions_open on ingest_questions (app, asked_at) where closed_at is null`,
  );
}
