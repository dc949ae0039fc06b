// A chat, as the browser stores it. It is plain data, and the bytes of its files are stored beside it.
import type { Approval, Choices } from '@recado/contracts';

/** The user's own file is stored in the browser under its `key`. A reply's has a `path` at Recado, and any other an `href`. */
export interface ChatFile {
  key: string;
  mimeType: string;
  name?: string;
  path?: string;
  href?: string;
}

export interface Said {
  kind: 'user' | 'agent' | 'person';
  id: string;
  /** The number of its event in the log. */
  seq: number;
  at: number;
  text: string;
  files: ChatFile[];
  /** A person's name. */
  by?: string;
  /** Set on a fallback reply: the id of the message that can be tried again. */
  failedId?: string;
}

interface Note {
  kind: 'joined' | 'left' | 'assistantBack' | 'stopped';
  id: string;
  by?: string;
}

export interface Decided {
  kind: 'decision';
  /** The approval's. */
  id: string;
  how: 'approved' | 'refused' | 'expired';
  question: string;
}

export type Line = Said | Note | Decided;

/** What the user has done, until it is in the log. A retry's `id` is that of the message which failed. */
export type Outgoing = { id: string; status?: 'accepted' | 'refused' } & (
  | { kind: 'message'; text: string; files: ChatFile[] }
  | { kind: 'decision'; approved: boolean; question: string }
  | { kind: 'retry' }
);

export interface Turn {
  /** The id of the last input that the user gave it, up to which a stop cancels. */
  upTo?: string;
  choices?: Choices;
  /** Set if the turn is a person's reply: the id of its line. */
  personsLine?: string;
}

export interface Chat {
  /** Rises whenever the lines are dropped. What a request from before then brings is ignored. */
  epoch: number;
  visitor?: { userId: string; secret: string };
  /** Set by the first message. */
  session?: string;
  /** The session before "New chat", until the new one has a message. */
  previous?: string;
  /** Set once the stream has begun. It is empty while the session has no log. */
  logId?: string;
  /** The numbers of the last event that was applied, and of the last that the user has seen. */
  seq: number;
  readSeq: number;
  lines: Line[];
  outbox: Outgoing[];
  approvals: Pick<Approval, 'id' | 'tool' | 'args' | 'text'>[];
  /** They stay under their line until the user writes. */
  offer?: { lineId: string; choices: Choices };
  turn?: Turn;
  /** The reply that is being written, and the message whose turn ended last. */
  draft?: { messageId: string; text: string };
  lastEnded?: string;
  /** Set while the chat is with staff. It has a `person` once one has written. */
  handoff?: { person?: { by?: string } };
  isOffline?: boolean;
  /** Nothing is sent until this time. */
  hold?: { until: number; failures: number; isRateLimit: boolean };
}
