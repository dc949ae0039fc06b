import type { Recording } from '@recado/agent';
import {
  decodeJson,
  Feedback,
  type IncomingEvent,
  type JsonObject,
  type SavedSession,
  Session,
  SessionReader,
} from '@recado/contracts';
import { appPath, type Client, userPath } from '@recado/sdk/client';
import { z } from 'zod';
import { findSessions } from '../files/json-stream.ts';

const Rating = Feedback.extend({ sessionId: z.string(), messageId: z.string() });
type Rating = z.infer<typeof Rating>;

/** Gives the sessions of each export, or all the sessions of a file that is not an export. */
export async function* recordingsIn(texts: AsyncIterable<string>): AsyncGenerator<Recording> {
  const sessions: SavedSession[] = [];
  const events: IncomingEvent[] = [];
  let reader = new SessionReader();
  for await (const found of findSessions(texts)) {
    if ('event' in found) {
      const event = reader.event(found.event);
      if (event) events.push(event);
    } else if ('end' in found) {
      sessions.push({ ...reader.head(found.end), events: events.splice(0) });
      reader = new SessionReader();
    } else {
      yield { sessions: sessions.splice(0), ratings: ratingsIn(found.besideSessions) };
    }
  }
  yield { sessions, ratings: [] };
}

const ratingsIn = ({ feedback }: JsonObject): Rating[] =>
  [feedback].flat().flatMap((given) => Rating.safeParse(given).data ?? []);

const Listing = z.object({ sessions: z.array(Session) });

/** The users who have been active since this time, each with the `app:` state, which an export does not include. */
export async function usersSince(
  client: Client,
  app: string,
  since: number,
): Promise<Map<string, JsonObject>> {
  const users = new Map<string, JsonObject>();
  for await (const page of client.http.pages(`${appPath(app)}/sessions?limit=1000`)) {
    for (const { userId, state, lastUpdateTime } of Listing.parse(decodeJson(await page.text())).sessions) {
      const ofApp = Object.entries(state).filter(([name]) => name.startsWith('app:'));
      if (lastUpdateTime >= since) users.set(userId, Object.fromEntries(ofApp));
    }
  }
  return users;
}

export async function* fetchRecordings(
  client: Client,
  app: string,
  [user, appState]: [string, JsonObject],
): AsyncGenerator<Recording> {
  const { body } = await client.http.request('GET', `${userPath({ app, user })}/export`);
  for await (const { sessions, ratings } of recordingsIn(
    (body as ReadableStream).pipeThrough(new TextDecoderStream()),
  )) {
    const whole = sessions.map((session) => ({ ...session, state: { ...session.state, ...appState } }));
    yield { sessions: whole, ratings };
  }
}
