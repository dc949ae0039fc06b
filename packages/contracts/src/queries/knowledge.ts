// What the Knowledge page asks: an app's documents, and the questions that they did not answer.
import { z } from 'zod';
import { Document } from '../facts/index.ts';
import { Count, Id } from '../ids.ts';
import { Nothing } from './nothing.ts';

/** The longest text that is sent as JSON. An upload may make a longer one. */
export const MAX_DOCUMENT_CHARS = 1_000_000;
/** How many of an app's newest open questions are grouped. */
export const MAX_QUESTIONS = 2_000;

export const DocumentIds = z.object({ app: Id, docId: Id });
export type DocumentIds = z.infer<typeof DocumentIds>;

export const QuestionKeys = z.array(z.string().regex(/^[\da-f]{32}$/)).max(MAX_QUESTIONS);

const DocumentHead = z.object({
  docId: z.string(),
  title: z.string(),
  chars: Count,
  /** 0 if an earlier release stored it. */
  changedAt: Count,
  /** `edited` is a document of the config that has been changed since the start. */
  config: z.enum(['unchanged', 'edited']).optional(),
});

export const QuestionGroup = z.object({
  /** One for each time that it was asked. */
  keys: QuestionKeys,
  users: Count,
  lastAskedAt: Count,
  causes: z.object({ foundNothing: Count, handedOff: Count, ratedDown: Count }),
  /** The commonest first, each with the last session in which it was asked. */
  wordings: z.array(z.object({ text: z.string(), count: Count, user: z.string(), session: z.string() })),
  /** What people then wrote, the newest first. */
  replies: z.array(z.string()),
});
export type QuestionGroup = z.infer<typeof QuestionGroup>;

const Paged = z.object({ app: Id, offset: Count, limit: Count });

export const KNOWLEDGE_QUERIES = {
  /** In the order of their ids. `text` is a part of the id or the title. */
  'documents.find': {
    to: 'ingest',
    ask: Paged.extend({ text: z.string().optional() }),
    answer: z.object({ documents: z.array(DocumentHead), total: Count }),
  },
  /** The text is cut at `MAX_DOCUMENT_CHARS`. `entries` counts the documents that were made of a file of this name. */
  'document.read': {
    to: 'ingest',
    ask: DocumentIds,
    answer: z.object({
      document: DocumentHead.extend({ text: z.string(), version: Count }).optional(),
      entries: Count,
    }),
  },
  /** Refused unless the document still has this `version`, which is 0 if there is none. A null document is a deletion. */
  'document.change': {
    to: 'ingest',
    ask: DocumentIds.extend({
      document: Document.nullable(),
      version: Count,
      isFile: z.boolean().optional(),
      /** The questions that it answers, which are closed in the same commit. */
      answers: QuestionKeys.optional(),
    }),
    answer: Nothing,
  },
  /** The commonest first. `isCut` says that there are open questions older than those that were grouped. */
  'questions.list': {
    to: 'ingest',
    ask: Paged,
    answer: z.object({ groups: z.array(QuestionGroup), total: Count, asked: Count, isCut: z.boolean() }),
  },
  'questions.dismiss': { to: 'ingest', ask: z.object({ app: Id, keys: QuestionKeys }), answer: Nothing },
} as const;

export type KnowledgeQuery = keyof typeof KNOWLEDGE_QUERIES;
