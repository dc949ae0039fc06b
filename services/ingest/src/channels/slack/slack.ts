import { sessionKey } from '@recado/contracts';
import { type ServiceContext, sql } from '@recado/platform';
import { WebClient } from '@slack/web-api';
import { z } from 'zod';
import { withChoices } from '../../replies/deliver.ts';
import { acceptIncoming } from '../accept.ts';
import type { Channel } from '../channel.ts';
import { Address, Setting, Token } from '../settings.ts';
import { jsonOf, type Signing, verifySignature } from '../verify.ts';
import { clientOptions, slackFailure } from './client.ts';
import { heardIn } from './events.ts';
import { slackMessages } from './mrkdwn.ts';

const Settings = z
  .object({
    botToken: Token,
    signingSecret: Setting.optional(),
    appToken: Token.startsWith('xapp-', 'must be an app-level token, which starts with "xapp-"').optional(),
    apiUrl: Address.optional(),
  })
  .refine(
    ({ signingSecret, appToken }) => signingSecret ?? appToken,
    'needs signingSecret for the Events API, or appToken for Socket Mode, and neither is set',
  );

const SIGNING: Signing = {
  signatureHeader: 'X-Slack-Signature',
  timestampHeader: 'X-Slack-Request-Timestamp',
  label: 'v0=',
  beforeBody: (timestamp) => `v0:${timestamp}:`,
};

const Challenge = z.object({ type: z.literal('url_verification'), challenge: z.string() });
const Place = z.object({ channel: z.string(), thread: z.string().optional() });

export async function open(app: string, config: unknown): Promise<Channel> {
  const { botToken, signingSecret, appToken, apiUrl } = Settings.parse(config);
  const web = new WebClient(botToken, clientOptions(apiUrl));

  const slack: Channel = {
    stepsFor(_context, reply) {
      const { channel, thread } = Place.parse(reply.address);
      // A preview would make Slack fetch whatever address the model was talked into writing.
      const options = { channel, thread_ts: thread, unfurl_links: false, unfurl_media: false };
      return slackMessages(withChoices(reply)).map(
        (text) => () =>
          web.chat.postMessage({ ...options, text }).catch((error) => Promise.reject(slackFailure(error))),
      );
    },
    async check() {
      await web.auth.test();
      if (appToken) await new WebClient(appToken, clientOptions(apiUrl)).apps.connections.open();
    },
  };

  if (signingSecret) {
    slack.receive = async (context, request) => {
      verifySignature(request, SIGNING, signingSecret);
      const payload = jsonOf(request);
      await store(context, app, payload);
      return Challenge.safeParse(payload).data;
    };
  }
  if (appToken) {
    const { keepSocketOpen } = await import('./socket.ts');
    slack.listen = (context) =>
      keepSocketOpen({
        appToken,
        apiUrl,
        log: context.log.child({ app }),
        store: (payload) => store(context, app, payload),
      });
  }
  return slack;
}

async function store(context: ServiceContext, app: string, payload: unknown): Promise<void> {
  const heard = heardIn(app, payload);
  if (!heard) return;
  const inThread = sql`select 1 from ingest_messages where session = ${sessionKey(heard.ids)} limit 1`;
  if (heard.addressed || (await context.db.first(inThread))) await acceptIncoming(context, heard);
}
