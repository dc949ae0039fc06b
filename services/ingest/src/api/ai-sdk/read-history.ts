// A chat's history as JSON. A later event can remove an earlier reply, so the whole log is read before any of it is
// sent. The user's large messages are not kept meanwhile: each is read again when its turn comes.
import { type Event, encodeJson, type Part, type SessionIds, type SessionRef } from '@recado/contracts';
import { SMALL_BYTES } from '@recado/platform';
import type { Reserve } from '@recado/platform/http/responses';
import { readLog } from '@recado/platform/http/session-log';
import { withGeneration } from '../../users/generations.ts';
import { type SeenEvent, seenEvent } from '../../users/view.ts';
import { ownApprovals } from '../../waits/calls.ts';
import type { ApiContext } from '../context.ts';
import { unlessMissing } from '../follow/log.ts';
import { toUiMessages, type UiMessage } from './history.ts';
import { findShown, type Shown } from './shown-in.ts';

interface Outline {
  seen: SeenEvent[];
  /** By the id of each message whose parts were left out: the number of its event. */
  leftOut: Map<string, number>;
}

/** The user's large messages have no parts here. */
export async function readMessages(
  api: ApiContext,
  ref: SessionRef,
  shown: Shown[],
  reserve: Reserve,
): Promise<{ messages: UiMessage[]; leftOut?: Outline['leftOut'] }> {
  const approvals = await ownApprovals(api.db, ref);
  const outline = await readOutline(readLog(api.bus, ref, reserve)).catch(unlessMissing);
  const pending = approvals.filter(({ sessionId }) => sessionId === ref.session);
  return { messages: toUiMessages(outline?.seen ?? [], pending, shown), leftOut: outline?.leftOut };
}

export async function readHistory(
  api: ApiContext,
  ids: SessionIds,
  reserve: Reserve,
): Promise<AsyncIterable<string>> {
  const [ref, shown] = await Promise.all([withGeneration(api, ids), findShown(api.db, ids)]);
  const { messages, leftOut } = await readMessages(api, ref, shown, reserve);

  return (async function* () {
    let count = 0;
    const toItem = (message: UiMessage): string => `${count++ > 0 ? ',' : ''}${encodeJson(message)}`;
    yield '{"messages":[';
    for (const message of messages) {
      const seq = message.role === 'user' && leftOut?.get(message.id);
      if (!seq) yield toItem(message);
      else
        for await (const events of readLog(api.bus, ref, reserve, { after: seq - 1, upTo: seq }))
          yield toUiMessages(seenIn(events), []).map(toItem).join('');
    }
    yield ']}';
  })();
}

async function readOutline(log: AsyncIterable<Event[]>): Promise<Outline> {
  const outline: Outline = { seen: [], leftOut: new Map() };
  let seq = 0;
  function add(event: Event): void {
    const seen = seenEvent(event);
    seq++;
    if (seen?.content?.role === 'user' && sizeOf(seen.content.parts ?? []) > SMALL_BYTES) {
      outline.leftOut.set(seen.customMetadata.recado.messageId ?? seen.id, seq);
      seen.content.parts = [];
    }
    if (seen) outline.seen.push(seen);
  }
  for await (const events of log) events.forEach(add);
  return outline;
}

const seenIn = (events: Event[]): SeenEvent[] => events.flatMap((event) => seenEvent(event) ?? []);

const sizeOf = (parts: Part[]): number =>
  parts.reduce(
    (sum, { text, inlineData, fileData }) =>
      sum + (text ?? inlineData?.data ?? fileData?.fileUri ?? '').length,
    0,
  );
