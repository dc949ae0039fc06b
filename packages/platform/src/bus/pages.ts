// NATS carries at most 1 MiB in a message. Anything larger stays with its sender for a short while, and the
// message says where to fetch it, page by page.
import { createInbox, headers, type MsgHdrs, type NatsConnection } from 'nats';

interface Parcel {
  data: Uint8Array;
  headers?: MsgHdrs;
}

const PAGES_AT = 'Recado-Pages-At';
const PAGE_COUNT = 'Recado-Page-Count';
const ROOM_FOR_HEADERS = 4_096;
const KEEP_MS = 30_000;
const PAGE_TIMEOUT_MS = 5_000;

export function pack(nats: NatsConnection, text: string): Parcel {
  const data = Buffer.from(text);
  const pageBytes = (nats.info?.max_payload ?? 2 ** 20) - ROOM_FOR_HEADERS;
  if (data.length <= pageBytes) return { data };

  const count = Math.ceil(data.length / pageBytes);
  const subject = createInbox();
  const offer = nats.subscribe(subject, {
    callback(error, request) {
      if (error) return;
      const page = Number(request.string());
      request.respond(data.subarray(page * pageBytes, (page + 1) * pageBytes));
      if (page === count - 1) withdraw();
      else expiry.refresh();
    },
  });
  const expiry = setTimeout(withdraw, KEEP_MS).unref();
  function withdraw(): void {
    clearTimeout(expiry);
    offer.unsubscribe();
  }

  const directions = headers();
  directions.set(PAGES_AT, subject);
  directions.set(PAGE_COUNT, String(count));
  return { data: new Uint8Array(), headers: directions };
}

/** Throws if the sender no longer offers the pages. */
export async function unpack(nats: NatsConnection, parcel: Parcel): Promise<string> {
  const subject = parcel.headers?.get(PAGES_AT);
  if (!subject) return Buffer.from(parcel.data).toString();

  const pages: Uint8Array[] = [];
  while (pages.length < Number(parcel.headers?.get(PAGE_COUNT))) {
    pages.push((await nats.request(subject, String(pages.length), { timeout: PAGE_TIMEOUT_MS })).data);
  }
  return Buffer.concat(pages).toString();
}
