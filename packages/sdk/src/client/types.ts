import type { AppsClient } from './apps.ts';
import type { EventsClient } from './events.ts';
import type { KnowledgeClient } from './knowledge.ts';
import type { IdentityClient, OptOutClient, OutreachClient } from './outreach.ts';
import type { Report, ReportFilter } from './report.ts';
import type { AuditEntry, AuditFilter, StaffClient } from './staff.ts';

export interface ClientOptions {
  /** The API's address, such as `http://127.0.0.1:8080`. */
  url: string;
  /** One of `RECADO_API_KEYS`, the admin key, or the token of a user or a member of staff. */
  key?: string;
}

export interface UserAddress {
  app: string;
  user: string;
}

export interface SessionAddress extends UserAddress {
  session: string;
}

export interface UserPart {
  text?: string;
  /** `data` is base64. */
  inlineData?: { mimeType: string; data: string };
  fileData?: { mimeType?: string; fileUri: string };
}

export interface Content {
  role?: string;
  parts?: (UserPart & {
    thought?: boolean;
    functionCall?: { id?: string; name: string; args?: unknown };
    functionResponse?: { id?: string; name: string; response?: unknown };
  })[];
}

/** Send the same `id` again after a failure, and the message is answered once. */
export type NewMessage = { id?: string; state?: Record<string, unknown> } & (
  | { text: string; parts?: undefined }
  | { parts: UserPart[]; text?: undefined }
);

/** Later releases may add values. */
export type MessageStatus =
  'pending' | 'answered' | 'handed_off' | 'cancelled' | 'failed' | 'merged' | (string & {});

/** A file of a reply. `url` is a path that the same key or token opens. */
export interface Attachment {
  mimeType: string;
  name?: string;
  url: string;
}

export interface Delivery {
  status: 'pending' | 'sent' | 'delivered' | 'read' | 'failed' | 'expired' | 'suppressed';
  /** Why it waits, or why it did not reach the user. */
  detail?: string;
}

export interface Message {
  id: string;
  /** The message's place in its session's order, or 0 while it is still waited for. */
  seq: number;
  status: MessageStatus;
  /** True once the message has its outcome. */
  final: boolean;
  reply?: { text: string; choices?: { id: string; label: string }[]; attachments?: Attachment[] };
  /** What became of the reply, if it goes to a channel. */
  delivery?: Delivery;
  /** The id of the message that has the reply. */
  mergedInto?: string;
  /** Open approvals and callbacks. Each ends as a message with the same id, which you can pass to `wait`. */
  waitingFor?: { kind: 'approval' | 'callback'; id: string }[];
  /** Why the reply is the fallback reply. */
  error?: { code: string };
  usage?: { inputTokens: number; outputTokens: number; cachedTokens?: number; cost?: number };
  /** The version that the turn ran on, if the app is made from a template. */
  appVersion?: number;
  feedback?: { score: 1 | -1; comment?: string };
}

export interface Approval {
  id: string;
  userId: string;
  sessionId: string;
  tool: string;
  args: Record<string, unknown>;
  /** What the tool's `approvalText` asks. */
  text?: string;
  approver: 'operator' | 'user';
  /** ISO 8601. */
  expiresAt: string;
  /** The user has written since, and may have changed the request. */
  overtaken?: true;
}

export interface Decision {
  approved: boolean;
  note?: string;
  by?: string;
}

export interface NewTrigger {
  id?: string;
  text: string;
  /** Default: now. */
  at?: Date | string;
  /** Its words are not sent after this. Default: a day after it is due. */
  expiresAt?: Date | string;
  /** One on which the user has an identity. The turn is then in the user's session there. */
  channel?: string;
}

export interface NewReply {
  id?: string;
  /** May be left out if there are attachments. */
  text?: string;
  author?: string;
  /** `data` is base64. */
  attachments?: { mimeType: string; data: string; name?: string }[];
}

/** An ADK event. It has more fields than are named here. */
export interface SessionEvent {
  id: string;
  author: string;
  /** In seconds. */
  timestamp: number;
  content?: Content;
  /** On the last event of a turn. */
  turnComplete?: boolean;
  /** `messageId` is on a turn's first and last event, and `parentCall` on a sub-agent's events. */
  customMetadata?: { recado?: { messageId?: string; parentCall?: string; status?: MessageStatus } };
}

export type StreamItem =
  | { type: 'event'; seq: number; event: SessionEvent }
  /** A piece of the reply being written. Tokens can be missed, and a new `attempt` starts the text again. */
  | { type: 'token'; messageId: string; attempt: string; text: string };

export interface MemoryResults {
  mode: 'hybrid' | 'keyword';
  memories: {
    sessionId: string;
    eventId: string;
    author: string;
    /** ISO 8601. */
    timestamp: string;
    text: string;
    content: Content;
    score: number;
  }[];
}

export interface KnowledgeResults {
  mode: 'hybrid' | 'keyword';
  results: { docId: string; title: string; text: string; score: number }[];
}

export interface ProfileEntry {
  id: string;
  text: string;
  /** Quoted from the user or from a tool's result, or written by a person. It may gain values. */
  source: 'user' | 'tool' | 'person' | (string & {});
  quote?: string;
  sessionId?: string;
  eventId?: string;
  /** ISO 8601: when it was said or written, and when it ended. */
  since: string;
  until?: string;
}

interface ProfileOptions extends CallOptions {
  /** Adds the entries that have ended. */
  history?: boolean;
}

export interface CallOptions {
  signal?: AbortSignal;
}

/** A session that is with a person. Times are ISO 8601. */
export interface Handoff {
  userId: string;
  sessionId: string;
  reason?: string;
  since: string;
  /** Absent while a person has had the last word. */
  waitingSince?: string;
  /** The name of the person who has it. */
  assignee?: string;
}

interface SearchOptions extends CallOptions {
  /** Default: 10. */
  limit?: number;
}

interface TokenOptions extends CallOptions {
  /** Default: 3,600. */
  ttlSeconds?: number;
  /** Tools get them as `context.claims`. The user can read them, and cannot change them. */
  claims?: Record<string, unknown>;
}

export interface StreamOptions extends CallOptions {
  /** The `seq` of the last event that you have. Default: 0, the session's start. */
  after?: number;
}

export interface RecadoClient {
  /** Resolves once the message is stored. From then on it is sure to get an outcome. */
  send(to: SessionAddress, message: NewMessage, options?: CallOptions): Promise<Message>;
  /** Resolves when the message has its outcome. It outlasts a restart of Recado. */
  wait(of: SessionAddress, messageId: string, options?: CallOptions): Promise<Message>;
  /** Fetches a file of a reply. */
  download(attachment: Attachment, options?: CallOptions): Promise<Blob>;
  readonly identities: IdentityClient;
  readonly optOut: OptOutClient;
  readonly outreach: OutreachClient;
  /** The app's event feed. A session's own log is in `stream`. */
  readonly events: EventsClient;
  /** Answers a failed message again, as a new message. Asking twice gives the same one. */
  retry(of: SessionAddress, messageId: string, options?: CallOptions): Promise<Message>;
  /** Rates the reply to a message. The latest rating stands. */
  feedback(
    of: SessionAddress,
    messageId: string,
    feedback: NonNullable<Message['feedback']>,
    options?: CallOptions,
  ): Promise<void>;
  /** Starts a turn for the business, now or later. The same `id` with another `at` moves one that has not fired. */
  trigger(to: SessionAddress, trigger: NewTrigger, options?: CallOptions): Promise<Message>;
  unschedule(of: SessionAddress, triggerId: string, options?: CallOptions): Promise<void>;
  /** Sends a person's words to the user. */
  reply(to: SessionAddress, reply: NewReply, options?: CallOptions): Promise<void>;
  /** Lists the app's sessions that are with a person: the 1,000 with the longest wait, longest first. */
  handoffs(app: string, options?: CallOptions): Promise<Handoff[]>;
  /** Lists the app's pending approvals. */
  approvals(app: string, options?: CallOptions): Promise<Approval[]>;
  decide(app: string, approvalId: string, decision: Decision, options?: CallOptions): Promise<Message>;
  /** Gives a deferred call its result. The message has the id `callbackId`. */
  callback(app: string, callbackId: string, result: unknown, options?: CallOptions): Promise<void>;
  /** Stored events, then new events and tokens until you leave the loop. It reconnects, and gives each event once. */
  stream(of: SessionAddress, options?: StreamOptions): AsyncIterable<StreamItem>;
  control(
    of: SessionAddress,
    action: 'finish' | 'cancel' | 'handoff' | 'handback',
    options?: CallOptions,
  ): Promise<void>;
  /** A bearer token for this user alone, to give to their browser. `expiresAt` is ISO 8601. */
  createToken(of: UserAddress, options?: TokenOptions): Promise<{ token: string; expiresAt: string }>;
  /** Ends the tokens that the user has now, and a visitor's secret. */
  endTokens(of: UserAddress, options?: CallOptions): Promise<void>;
  /** A new visitor, or with a `secret` a fresh token for the visitor who has it. It needs no key. */
  visit(
    app: string,
    options?: CallOptions & { secret?: string },
  ): Promise<{ userId: string; secret: string; token: string; expiresAt: string }>;
  /** Searches the user's finished sessions, best first. */
  searchMemory(of: UserAddress, query: string, options?: SearchOptions): Promise<MemoryResults>;
  searchKnowledge(app: string, query: string, options?: SearchOptions): Promise<KnowledgeResults>;
  readonly knowledge: KnowledgeClient;
  /** Oldest first. */
  profile(of: UserAddress, options?: ProfileOptions): Promise<{ entries: ProfileEntry[] }>;
  /** Adds or corrects an entry, which no model then changes. Resolves once that is stored. */
  setProfileEntry(of: UserAddress, id: string, text: string, options?: CallOptions): Promise<void>;
  deleteProfileEntry(of: UserAddress, id: string, options?: CallOptions): Promise<void>;
  /** Takes a session out of memory, with what was learned from it alone. */
  forget(of: SessionAddress, options?: CallOptions): Promise<void>;
  /** What the app did and what it cost, by default in the last 30 days. */
  report(app: string, filter?: ReportFilter): Promise<Report>;
  /** The audit trail, newest first. Pages are fetched as you read on. */
  audit(filter?: AuditFilter): AsyncIterable<AuditEntry>;
  readonly staff: StaffClient;
  readonly apps: AppsClient;
}
