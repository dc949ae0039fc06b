// NATS carries at most 1 MiB in a message. Anything larger stays with its sender for a short while, and the
// message says where to fetch it, page by page.
import { createInbox, headers, type MsgHdrs, type NatsConnection } from 'nats';

interface PackedMessage {
  data: Uint8Array;
  headers?: MsgHdrs;
}

const PAGES_AT = 'Recado-Pages-At';
const PAGE_COUNT = 'Recado-Page-Count';
const ROOM_FOR_HEADERS = 4_096;
const KEEP_MS = 30_000;
const PAGE_TIMEOUT_MS = 5_000;

export function pack(nats: NatsConnection, text: string): PackedMessage {
  const data = Buffer.from(text);
  const pageBytes = (nats.info?.max_payload ?? 2 ** 20) - ROOM_FOR_HEADERS;
  if (data.length <= pageBytes) return { data };

  const count = Math.ceil(data.length / pageBytes);
  const subject = createInbox();
  const subscription = nats.subscribe(subject, {
    callback(error, request) {
      if (error) return;
      const page = Number(request.string());
      request.respond(data.subarray(page * pageBytes, (page + 1) * pageBytes));
      if (page === count - 1) stopServing();
      else expiry.refresh();
    },
  });
  const expiry = setTimeout(stopServing, KEEP_MS).unref();
  function stopServing(): void {
    clearTimeout(expiry);
    subscription.unsubscribe();
  }

  const pageHeaders = headers();
  pageHeaders.set(PAGES_AT, subject);
  pageHeaders.set(PAGE_COUNT, String(count));
  return { data: new Uint8Array(), headers: pageHeaders };
}

/** Throws if the sender no longer offers the pages. */
export async function unpack(nats: NatsConnection, message: PackedMessage): Promise<string> {
  const subject = message.headers?.get(PAGES_AT);
  if (!subject) return Buffer.from(message.data).toString();

  const pages: Uint8Array[] = [];
  while (pages.length < Number(message.headers?.get(PAGE_COUNT))) {
    pages.push((await nats.request(subject, String(pages.length), { timeout: PAGE_TIMEOUT_MS })).data);
  }
  return Buffer.concat(pages).toString();
}
