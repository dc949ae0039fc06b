// A reader follows an app's event feed through the faults, at either copy of ingest. It must see each event once.
import { setTimeout as sleep } from 'node:timers/promises';
import type { Api } from '@recado/testing';
import { type Conversation, sendUntilAccepted } from './users.ts';

export const FEED_VIOLATIONS = ['event skipped or repeated', 'message without exactly one event'] as const;

interface Violation {
  kind: (typeof FEED_VIOLATIONS)[number];
  detail: string;
}

interface Page {
  events: { id: string; type: string; data: { messageId?: string } }[];
  next: string;
}

const PAUSE_MS = 250;

/** Reads on until `isOver`, and then to the end of the feed. */
async function readFeed(apis: Api[], app: string, isOver: () => boolean): Promise<Page['events']> {
  const seen: Page['events'] = [];
  for (let after = ''; ; ) {
    const wasOver = isOver();
    const { events, next } = await sendUntilAccepted<Page>(
      apis,
      `/v1/apps/${app}/events?after=${after}`,
      {},
      'GET',
    );
    seen.push(...events);
    after = next;
    if (wasOver && events.length === 0) return seen;
    if (!wasOver) await sleep(PAUSE_MS, undefined, { ref: false });
  }
}

/** Starts the reader. The result stops it and judges what it saw, and is to be called once all work is done. */
export function followFeed(
  apis: Api[],
  app: string,
): (conversations: Conversation[]) => Promise<Violation[]> {
  let isOver = false;
  const following = readFeed(apis, app, () => isOver);
  following.catch(() => {});

  return async (conversations) => {
    isOver = true;
    const seen = await following;
    // A session that has become idle may add an event between the two readings.
    const stored = (await readFeed(apis, app, () => true)).slice(0, seen.length);
    const differing = seen.findIndex(({ id }, at) => id !== stored[at]?.id);
    const violations: Violation[] =
      differing < 0
        ? []
        : [{ kind: 'event skipped or repeated', detail: `number ${differing + 1} of ${app}` }];

    const endings = new Map<string | undefined, number>();
    for (const { type, data } of seen)
      if (type === 'message.ended') endings.set(data.messageId, (endings.get(data.messageId) ?? 0) + 1);
    for (const { id } of conversations.flatMap(({ messages }) => messages))
      if (endings.get(id) !== 1)
        violations.push({
          kind: 'message without exactly one event',
          detail: `${id} has ${endings.get(id) ?? 0}`,
        });
    return violations;
  };
}
