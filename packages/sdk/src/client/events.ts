// The client's part for an app's event feed.
import { type Http, WAIT_SECONDS } from './http.ts';
import { appPath, withQuery } from './paths.ts';
import type { Approval, CallOptions, Delivery, Message } from './types.ts';

type OfUser = { userId: string };
type OfSession = OfUser & { sessionId: string };
type OfMessage = OfSession & { messageId: string };
type OfHandoff = OfSession & { since: string; reason?: string; assignee?: string };

type Outcome = Pick<Message, 'status' | 'reply' | 'mergedInto' | 'waitingFor' | 'error' | 'usage'>;

interface FeedData {
  'message.ended': OfMessage & Outcome & { handoffReason?: string };
  'approval.requested': OfMessage & Omit<Approval, 'overtaken'>;
  'handoff.started': OfHandoff;
  'handoff.ended': OfHandoff & { why: 'handed_back' | 'closed' | 'timed_out' };
  'delivery.changed': OfMessage & Delivery & { channel: string };
  'session.finished': OfSession;
  'user.opted_out': OfUser & { via: 'api' | 'keyword' | 'channel' };
  'user.erased': OfUser;
  'budget.reached': { month: string; spent: number; monthly: number };
}

export type FeedEventType = keyof FeedData;

/** As it is read, and as it is posted to `events.url`. Later releases may add types. Times are ISO 8601. */
export type FeedEvent = {
  [Type in FeedEventType]: {
    id: string;
    type: Type;
    timestamp: string;
    data: { app: string } & FeedData[Type];
  };
}[FeedEventType];

export interface FeedPage {
  events: FeedEvent[];
  /** Save it once the events are handled, and pass it as `after`. */
  next: string;
}

interface FeedOptions extends CallOptions {
  /** The `next` of the last page. Default: the oldest event that is kept. */
  after?: string;
  /** Default: 100. */
  limit?: number;
}

/** Both throw a `RecadoError` with the code `cursor-too-old` if unread events may have been deleted for their age. */
export interface EventsClient {
  /** One page. If there is no event yet, it waits for up to `wait` seconds. */
  read(app: string, options?: FeedOptions & { wait?: number }): Promise<FeedPage>;
  /** Page after page, until you leave the loop. A quiet feed gives empty pages. It outlasts a restart of Recado. */
  follow(app: string, options?: FeedOptions): AsyncIterable<FeedPage>;
}

export function eventsClient(http: Http): EventsClient {
  const read: EventsClient['read'] = async (app, { signal, ...query } = {}) =>
    http.get(withQuery(`${appPath(app)}/events`, query), { signal });
  return {
    read,
    async *follow(app, options = {}) {
      for (let { after } = options; ; ) {
        const page = await http.withRetries(
          () => read(app, { ...options, after, wait: WAIT_SECONDS }),
          options,
        );
        after = page.next;
        yield page;
      }
    },
  };
}
