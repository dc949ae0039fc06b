import type { JsonObject, OwnWords } from '@recado/contracts';
import { isSame } from '@recado/platform/http/guard';
import {
  type Channel,
  type ChannelContext,
  ChannelError,
  defineChannel,
  type Receipt,
  type SendContext,
} from '@recado/sdk';
import type { BuiltInSettings } from '@recado/sdk/channels/settings';
import { phoneForms } from '@recado/text/phones';
import { BEST_EFFORT_MS } from '../../http/request.ts';
import { parseBody, readRequest, type Signing, verifySignature } from '../../http/verify.ts';
import { addressOf, type ChatAddress, parseBatch, type WebhookBatch } from './events.ts';
import { Graph, NOT_ON_LIST, Refused } from './graph.ts';
import { fileMessage, type Outgoing, render } from './messages.ts';

/** Meta raises a business's limit within hours, at the soonest. */
const LIMIT_KEPT_MS = 60_000;

const SIGNING: Signing = { signatureHeader: 'X-Hub-Signature-256', label: 'sha256=' };

export function open(settings: BuiltInSettings['whatsapp'], own: OwnWords): Channel<ChatAddress, Outgoing> {
  const { phoneNumberId, appSecret, verifyToken, template } = settings;
  const graph = new Graph(settings);
  const limit: { perDay?: number; askedAt: number } = { askedAt: 0 };

  return defineChannel<ChatAddress, Outgoing>({
    title: 'WhatsApp',
    account: phoneNumberId,

    handshake(request) {
      const query = new URL(request.url).searchParams;
      const token = query.get('hub.verify_token') ?? '';
      const challenge = query.get('hub.challenge');
      if (query.get('hub.mode') === 'subscribe' && challenge !== null && isSame(token, verifyToken))
        return new Response(challenge);
      throw new ChannelError('forbidden', 'A subscription needs the verifyToken in the config.');
    },

    async receive(request, recado) {
      const signed = await readRequest(request);
      verifySignature(signed, SIGNING, appSecret);
      await store(recado, graph, parseBatch(phoneNumberId, parseBody(signed)));
    },

    download: (id, context) => graph.download(id, context),
    // Each picture of an album is a message.
    senderRates: { perMinute: 120, perHour: 600 },

    buttons: true,
    render: (words, to) => render(words, to, own),
    send: ({ content }, context) => send(graph, content, context),
    sendFile: async (file, context) =>
      send(graph, fileMessage(file, await graph.upload(file, context.signal)), context),
    addressOf,
    replyWindow: { hours: 24, template },

    async limits() {
      if (limit.askedAt < Date.now() - LIMIT_KEPT_MS) {
        limit.perDay = await graph.messagingLimit().catch(() => limit.perDay);
        limit.askedAt = Date.now();
      }
      return { perSecond: settings.messagesPerSecond, perDay: limit.perDay };
    },

    check: (signal) => graph.check(signal),
  });
}

/** Recado keeps each user's messages in their order, and one user's refusal holds back no other's. */
async function store(recado: ChannelContext<ChatAddress>, graph: Graph, batch: WebhookBatch): Promise<void> {
  for (const kind of batch.unknown) recado.unknown(kind);
  // First, since messages under the new id may be in the same batch.
  for (const change of batch.idChanges) await recado.changeId(change);
  for (const consent of batch.consents) await recado.consent(consent);

  const latest = new Map<string, string>();
  await Promise.allSettled([
    ...batch.messages.map(async (message) => {
      if ((await recado.accept(message)) && !message.group) latest.set(message.from.id, message.id);
    }),
    ...batch.reports.map((report) => recado.report(report)),
  ]);
  for (const id of latest.values()) {
    const read = { status: 'read', message_id: id, typing_indicator: { type: 'text' } };
    graph.send(read, AbortSignal.timeout(BEST_EFFORT_MS)).catch(() => {});
  }
}

async function send(
  graph: Graph,
  content: JsonObject,
  { to, signal, tag }: SendContext<ChatAddress>,
): Promise<Receipt> {
  const message = { recipient_type: 'individual', ...to, ...content, biz_opaque_callback_data: await tag() };
  const dialled = to.to?.startsWith('+') ? to.to.slice(1) : undefined;
  const { id, phone } = await graph.send(message, signal).catch((error: unknown) => {
    // Meta's test number writes only to a list of numbers, which may have this one in its other form.
    const isUnlisted = error instanceof Refused && error.fault.code === NOT_ON_LIST;
    const other = isUnlisted && phoneForms(dialled ?? '').find((form) => form && form !== dialled);
    return other ? graph.send({ ...message, to: `+${other}` }, signal) : Promise.reject(error);
  });
  return { id, corrected: dialled && phone && phone !== dialled ? { from: dialled, to: phone } : undefined };
}
