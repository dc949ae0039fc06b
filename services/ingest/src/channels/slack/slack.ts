import { type OwnWords, sessionKey } from '@recado/contracts';
import { type ServiceContext, sql } from '@recado/platform';
import { WebClient } from '@slack/web-api';
import { z } from 'zod';
import type { Ingest } from '../../inputs/order.ts';
import type { ChannelRequest, Reply } from '../../replies/sender.ts';
import { acceptIncoming } from '../accept.ts';
import { decide, requestsWithApprovals } from '../buttons.ts';
import type { Channel, SignedRequest } from '../channel.ts';
import { HttpUrl, Setting, Token } from '../settings.ts';
import { reportUnknown } from '../unknown.ts';
import { withLinkedUser } from '../users.ts';
import { parseBody, type Signing, verifySignature } from '../verify.ts';
import { questionMessages, replyMessages } from './blocks.ts';
import { clientOptions, slackFailure } from './client.ts';
import { Contacts } from './contacts.ts';
import { isDirect, parseInbound } from './events.ts';
import { downloadFile, uploadFile } from './files.ts';
import { readParent } from './threads.ts';

const Settings = z
  .object({
    botToken: Token,
    signingSecret: Setting.optional(),
    appToken: Token.startsWith('xapp-', 'must be an app-level token, which starts with "xapp-"').optional(),
    apiUrl: HttpUrl.optional(),
  })
  .refine(
    ({ signingSecret, appToken }) => signingSecret ?? appToken,
    'needs signingSecret for the Events API, or appToken for Socket Mode, and neither is set',
  );

const SIGNING: Signing = {
  signatureHeader: 'X-Slack-Signature',
  label: 'v0=',
  timestamp: { header: 'X-Slack-Request-Timestamp', beforeBody: (timestamp) => `v0:${timestamp}:` },
};

const Challenge = z.object({ type: z.literal('url_verification'), challenge: z.string() });
const ChatAddress = z.object({ channel: z.string(), thread: z.string().optional() });

export async function open(app: string, config: unknown, words: OwnWords): Promise<Channel> {
  const { botToken, signingSecret, appToken, apiUrl } = Settings.parse(config);
  const web = new WebClient(botToken, clientOptions(apiUrl));
  const contacts = new Contacts(botToken, apiUrl);

  async function store(ingest: Ingest, payload: unknown): Promise<void> {
    const { inbound: parsed, unknown } = parseInbound(app, payload);
    if (unknown) reportUnknown(ingest, app, 'slack', unknown);
    if (!parsed) return;
    const inbound = { ...parsed, ids: await withLinkedUser(ingest.db, parsed.ids) };
    if (inbound.decision)
      return void (inbound.writer && (await decide(ingest, inbound.ids, inbound.decision)));
    const session = sessionKey(inbound.ids);
    const inThread = sql`
      select 1 from ingest_messages where session = ${session}
      union all select 1 from ingest_held where session = ${session} limit 1`;
    const { addressed, quotedSource } = inbound;
    const isInThread = (!addressed || quotedSource) && (await ingest.db.first(inThread));
    if (!addressed && !isInThread) return;
    await acceptIncoming(ingest, {
      ...inbound,
      quotedSource: isInThread ? undefined : quotedSource,
      lookUp: await contacts.toLookUp(ingest.db, inbound),
    });
  }

  const slack: Channel = {
    requestsFor: (context, reply) => requestsFor(web, words, context, reply),
    isAboutRecipient: ({ message }) => /\b(?:channel_not_found|is_archived|user_disabled)$/.test(message),
    limits: async () => ({ perSecond: 10 }),
    download: (source, options) => downloadFile(web, source, options),
    readQuoted: (source) => readParent(web, source),
    lookUp: (user) => contacts.lookUp(user),
    async check() {
      await web.auth.test();
      if (appToken) await new WebClient(appToken, clientOptions(apiUrl)).apps.connections.open();
    },
  };

  if (signingSecret) {
    slack.receive = async (ingest, request) => {
      verifySignature(request, SIGNING, signingSecret);
      const payload = parsePayload(request);
      await store(ingest, payload);
      return Challenge.safeParse(payload).data;
    };
  }
  if (appToken) {
    const { keepSocketOpen } = await import('./socket.ts');
    slack.listen = (ingest) =>
      keepSocketOpen({
        appToken,
        apiUrl,
        log: ingest.log.child({ app }),
        store: (payload) => store(ingest, payload),
      });
  }
  return slack;
}

/** A tap comes as a form, with its JSON in one field. */
function parsePayload(request: SignedRequest): unknown {
  const isForm = request.headers['content-type']?.startsWith('application/x-www-form-urlencoded');
  const field = isForm && new URLSearchParams(request.body.toString()).get('payload');
  return parseBody(field ? { ...request, body: Buffer.from(field) } : request);
}

function requestsFor(web: WebClient, own: OwnWords, { db }: ServiceContext, reply: Reply): ChannelRequest[] {
  const { channel, thread } = ChatAddress.parse(reply.address);
  // A preview would make Slack fetch whatever address the model was talked into writing.
  const options = { channel, thread_ts: thread, unfurl_links: false, unfurl_media: false };
  const rethrow = (error: unknown): Promise<never> => Promise.reject(slackFailure(error));
  return requestsWithApprovals(db, own, reply, {
    words: replyMessages(reply),
    ask: isDirect(channel) ? questionMessages : undefined,
    send: (message) => web.chat.postMessage({ ...options, ...message }).then(() => undefined, rethrow),
    sendFile: (file, signal) =>
      uploadFile(web, { channel, thread }, file, signal).then(() => undefined, rethrow),
  });
}
