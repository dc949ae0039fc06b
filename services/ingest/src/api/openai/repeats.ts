// OpenAI's requests have no id, and clients send them again by themselves. So a message's id is made from what was asked.
import { canonicalJson, keyOf, messageKey, type Part, type SessionIds } from '@recado/contracts';
import { acceptInput } from '../../inputs/accept.ts';
import { latestMessages, type Message } from '../../inputs/messages.ts';
import type { ApiContext } from '../context.ts';
import type { Headers, Request } from './request.ts';

const LOOK_BACK = 20;

export interface Accepted {
  message: Message;
  /** An earlier request brought the message, so its turn may be under way. */
  isRepeat: boolean;
}

export async function acceptOnce(
  api: ApiContext,
  ids: SessionIds,
  parts: Part[],
  { messages }: Request,
  headers: Headers,
): Promise<Accepted> {
  const latest = await latestMessages(api.db, ids, LOOK_BACK);
  const lastSeq = latest[0]?.seq ?? 0;
  const accept = async (messageId: string): Promise<Accepted> => {
    const message = await acceptInput(api, ids, { kind: 'message', messageId, parts });
    return { message, isRepeat: message.seq <= lastSeq };
  };
  if (headers['idempotency-key']) return accept(headers['idempotency-key']);

  // The id includes the session's last `seq`. So a user can say the same thing twice, but simultaneous copies share an id.
  const asked = keyOf(canonicalJson(messages));
  const idAfter = (seq: number): string => `openai-${keyOf(asked, seq)}`;
  const earlierIds = new Map(
    [...latest.map(({ seq }) => seq), 0].map(idAfter).map((id) => [messageKey(ids, id), id]),
  );
  const earlier = latest.find(({ key }) => earlierIds.has(key));
  const isSame =
    earlier &&
    (earlier.status === null ||
      (headers['x-stainless-retry-count'] > 0 && earlier.seq === lastSeq) ||
      // Had a client that sends its history seen the answer, the history would differ. So this is a resend.
      (messages.length > 1 && earlier.status !== 'failed' && earlier.status !== 'cancelled'));
  return accept((isSame && earlierIds.get(earlier.key)) || idAfter(lastSeq));
}
