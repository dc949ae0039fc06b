// Apps that are made from templates. Ingest stores them, and every process follows its changes.
import { z } from 'zod';
import { AnyObject } from '../adk.ts';
import { Count, Id, Version } from '../ids.ts';
import { Nothing } from './nothing.ts';

/** A version never changes, and its number is never used again, even by a later app of the same name. */
export const StoredVersion = z.object({
  version: Version,
  template: Id,
  /** Without the secret ones, which are encrypted in `secrets`. */
  settings: AnyObject,
  secrets: z.string().optional(),
});
export type StoredVersion = z.infer<typeof StoredVersion>;

export const StoredApp = z.object({
  name: Id,
  /** Higher than that of any earlier change, to any app. */
  revision: Count,
  createdAt: Count,
  /** Absent once the app is deleted. */
  live: StoredVersion.optional(),
  trial: StoredVersion.extend({ share: z.number() }).optional(),
  keyHashes: z.array(z.string()),
  /** The last deletion of an app of this name. `at` is when it ended, or began if it has not. */
  deletion: z.object({ at: Count, isUnderWay: z.boolean() }).optional(),
});
export type StoredApp = z.infer<typeof StoredApp>;

export const APPS_PER_PAGE = 100;

const Candidate = StoredVersion.extend({ app: Id });
/** Why the service could not run it, or null. */
const Fault = z.string().nullable();

export const APP_QUERIES = {
  /** A page of the apps that have changed since this revision, in that order. */
  'apps.changes': { to: 'ingest', ask: z.object({ after: Count }), answer: z.array(StoredApp) },
  'apps.version': {
    to: 'ingest',
    ask: z.object({ app: Id, version: Version }),
    answer: StoredVersion.nullable(),
  },
  'apps.list': { to: 'ingest', ask: z.object({}), answer: z.array(z.string()) },
  /** Whether ingest has the app, in its config or stored. */
  'apps.has': { to: 'ingest', ask: z.object({ app: Id }), answer: z.boolean() },
  /** Answers once the app is gone for every request. Its data is erased afterwards, and counts in the backlog until then. */
  'apps.delete': { to: 'ingest', ask: z.object({ app: Id }), answer: Nothing },
  /** Asked before settings are stored, since only these services load models and compile tools. */
  'apps.checkTurns': { to: 'agent', ask: Candidate, answer: Fault },
  'apps.checkProfile': { to: 'memory', ask: Candidate, answer: Fault },
  /** Whether memory has work in a lane, such as a document to index. */
  'memory.isBusy': { to: 'memory', ask: z.object({ lane: z.string() }), answer: z.boolean() },
} as const;

export type AppQuery = keyof typeof APP_QUERIES;
