// A message's delivery is made of pieces, one for each request to its channel. These functions say what each piece's news
// changes, in whatever order the news comes, and what the pieces add up to.
import { type Delivery, isLost } from '@recado/contracts';

/** `heldUntil` is set on a piece that its channel will take only once the user has written. It expires then. */
export type Piece = Delivery & { heldUntil?: number };

export interface Pieces {
  byId: Record<string, Piece>;
  /** The turn may still have more to send. */
  isOpen?: boolean;
  /** The agent was told that the user did not get it. */
  isKnownLost?: boolean;
}

/** `unsent` is a request that had nothing to send, and `forget` takes a piece away whatever it was. */
export type News = Piece | 'unsent' | 'forget';

export const PENDING: Piece = { status: 'pending' };
export const SENT: Piece = { status: 'sent' };

const ARRIVALS: Delivery['status'][] = ['sent', 'delivered', 'read'];

/** 0 for a piece that has not been sent. */
const progressOf = (piece?: Delivery): number => ARRIVALS.indexOf(piece?.status ?? 'pending') + 1;

export const isSent = (piece?: Delivery): boolean => progressOf(piece) > 0;

const isUnderWay = (piece?: Piece): boolean => !piece || (piece.status === 'pending' && !piece.heldUntil);

/** A channel's report can come before its answer to the request, so `sent` never replaces what a report has said. */
export function withNews(before: Piece | undefined, news: News): Piece | undefined {
  if (news === 'forget') return undefined;
  if (news === 'unsent') return isUnderWay(before) ? undefined : before;
  if (news.status === 'sent') return isUnderWay(before) ? news : before;
  return progressOf(before) > Math.max(1, progressOf(news)) ? before : news;
}

/** `news` is by the piece's id. With `isLast`, the turn has nothing more to send. */
export function withAllNews(before: Pieces, news: Record<string, News>, isLast: boolean): Pieces {
  const byId = { ...before.byId };
  for (const [id, one] of Object.entries(news)) {
    const piece = withNews(byId[id], one);
    if (piece) byId[id] = piece;
    else delete byId[id];
  }
  return { ...before, byId, isOpen: isLast ? undefined : before.isOpen };
}

export function firstExpiry({ byId }: Pieces): number | undefined {
  const times = Object.values(byId).flatMap(({ heldUntil }) => heldUntil ?? []);
  return times.length > 0 ? Math.min(...times) : undefined;
}

/** A delivery is only as far along as its slowest piece, and is lost if any piece is. One with no pieces is none. */
export function sumUp({ byId, isOpen }: Pieces): Delivery | undefined {
  const pieces = Object.values(byId);
  const worst =
    pieces.find(({ status }) => status === 'failed') ??
    pieces.find(isLost) ??
    pieces.find(({ heldUntil }) => heldUntil) ??
    (isOpen ? PENDING : pieces.toSorted((a, b) => progressOf(a) - progressOf(b))[0]);
  return worst && { status: worst.status, detail: worst.detail };
}
