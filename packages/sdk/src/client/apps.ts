// The client's part for apps that are made from templates. It needs the admin key, or a token of an admin or a manager.
import type { Http } from './http.ts';
import { segment, withQuery } from './paths.ts';
import type { CallOptions, Message } from './types.ts';

type Settings = Record<string, unknown>;

export interface AppChange {
  template: string;
  /** A secret that is left out is kept, and one that is null is removed. */
  settings: Settings;
  /** The part of the users, from 0 to 1, that gets it. Default: all. */
  share?: number;
  /** The version that was edited. If another has come since, the change is refused. */
  basedOn?: number;
}

export interface ListedApp {
  name: string;
  template: string;
  /** What users get, except those in the trial. */
  version: number;
  trial?: { version: number; share: number };
  problem?: string;
}

/** `secrets` are the names of those that are set. */
type Shown = { settings: Settings; secrets: string[] };

export interface AppDetails extends ListedApp, Shown {
  /** The latest 50 and the live one, newest first. */
  versions: (Shown & {
    version: number;
    template: string;
    by: string;
    at: string;
    changedSecrets: string[];
  })[];
  keys: { id: string; createdAt: string }[];
}

export interface TurnFilter {
  /** An ISO 8601 time. */
  since?: string;
  /** Up to 500. Default: 20. */
  limit?: number;
  failed?: boolean;
  thumbsDown?: boolean;
}

type TurnIds = { userId: string; sessionId: string; eventId: string };

export interface RecentTurns {
  /** Newest first. */
  turns: (TurnIds & {
    turn: number;
    messageId?: string;
    time: string;
    feedback?: { score: 1 | -1; comment?: string };
  })[];
  leftOut: { overLimit: number; unplayable: number };
  /** Whether there are older sessions, which were not read. */
  hasOlder: boolean;
}

/** With neither `settings` nor `version`, the turn is played against the live version. */
export type TurnTry = TurnIds & { settings?: Settings; template?: string; version?: number };

interface Side {
  status: 'answered' | 'handed_off' | 'cancelled' | 'failed' | 'merged';
  error?: string;
  cause?: string;
  calls: {
    name: string;
    args: unknown;
    result?: unknown;
    agent?: string;
    heldBy?: 'approval' | 'hook';
    unmatched?: true;
  }[];
  reply: string;
  models: string[];
  usage?: Message['usage'];
}

export interface Comparison {
  verdict: 'same' | 'same_calls' | 'different_calls' | 'failed';
  input: string;
  /** What the user last wrote, if the turn follows an approval or a callback. */
  asked?: string;
  recorded: Side;
  played: Side;
}

export interface AppsClient {
  list(): AsyncIterable<ListedApp>;
  get(app: string): Promise<AppDetails>;
  /** Adds the app, or a version of it. It is live when this resolves. */
  put(app: string, change: AppChange): Promise<{ version: number }>;
  /** Gives a version to all users, to end a trial or to roll back. */
  publish(app: string, version: number): Promise<void>;
  /** For admins. All its data is erased afterwards, and its name is free once the status shows no backlog. */
  delete(app: string): Promise<void>;
  /** The latest turns that settings can be tried on. */
  turns(app: string, filter?: TurnFilter): Promise<RecentTurns>;
  /** Plays one of them again. Its model calls are paid for, but no tool runs, and nothing is sent. */
  try(app: string, tried: TurnTry, options?: CallOptions): Promise<Comparison>;
  /** The key is given only this once. */
  addKey(app: string): Promise<{ id: string; key: string }>;
  removeKey(app: string, id: string): Promise<void>;
}

const APPS = '/v1/admin/apps';
const pathOf = (app: string): string => `${APPS}/${segment(app)}`;

export const appsClient = (http: Http): AppsClient => ({
  list: () => http.items(APPS, 'apps'),
  get: async (app) => http.get(pathOf(app)),
  put: async (app, change) => http.json('PUT', pathOf(app), change),
  publish: async (app, version) => http.change('POST', `${pathOf(app)}/publish`, { version }),
  delete: async (app) => http.change('DELETE', pathOf(app)),
  turns: async (app, filter = {}) => http.get(withQuery(`${pathOf(app)}/turns`, filter)),
  try: async (app, tried, options) => http.json('POST', `${pathOf(app)}/try`, tried, options),
  addKey: async (app) => http.json('POST', `${pathOf(app)}/keys`),
  removeKey: async (app, id) => http.change('DELETE', `${pathOf(app)}/keys/${segment(id)}`),
});
