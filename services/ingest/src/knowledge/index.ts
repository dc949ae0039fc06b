// The way in to an app's documents, and to the questions that they did not answer.
import type { KnowledgeQuery } from '@recado/contracts';
import type { QueryHandlers, ServiceContext, Sql, Table } from '@recado/platform';
import { findDocuments, showDocument } from './browse.ts';
import { changeDocument, documentsTable, listDocuments, readDocument, saveFile } from './documents.ts';
import { listQuestions } from './question-list.ts';
import { closeQuestions, questionsTable, rateQuestion, recordQuestion } from './questions.ts';

export { loadConfiguredKnowledge } from './configured.ts';
export { deleteDocumentRow } from './documents.ts';
export { changeDocument, listDocuments, rateQuestion, readDocument, recordQuestion, saveFile };

/** Declare these after the messages' table. A deletion then waits at a locked message before it looks for its question. */
export const knowledgeTables: Table[] = [documentsTable, questionsTable];

export function knowledgeQueries(context: ServiceContext): QueryHandlers<'ingest', KnowledgeQuery> {
  const { db } = context;
  return {
    'documents.find': (filter) => findDocuments(db, filter),
    'document.read': (ids) => showDocument(context, ids),
    async 'document.change'({ document, version, isFile, answers, ...ids }) {
      const options = { version, also: answers && ((tx: Sql) => closeQuestions(tx, ids.app, answers)) };
      if (isFile && document) await saveFile(context, ids, document, options);
      else await changeDocument(context, ids, document, options);
    },
    'questions.list': (page) => listQuestions(db, page),
    'questions.dismiss': ({ app, keys }) => closeQuestions(db, app, keys),
  };
}
