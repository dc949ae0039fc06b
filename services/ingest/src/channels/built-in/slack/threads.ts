// A thread is a session of its own, so its parent message is given with its first message.
import { ChannelError } from '@recado/sdk';
import type { WebClient } from '@slack/web-api';
import type { Content } from '../../text/message.ts';
import { slackFailure } from './client.ts';
import { Body, readBody } from './content.ts';

export const parentSource = (channel: string, thread: string): string => `${channel} ${thread}`;

/** A refusal is no outage: an app may have been left without the scope for one kind of conversation. */
export async function readParent(web: WebClient, source: string): Promise<Content> {
  const [channel = '', ts = ''] = source.split(' ');
  const { messages } = await web.conversations.replies({ channel, ts, limit: 1 }).catch((error: unknown) => {
    const failure = slackFailure(error);
    const isRefusal = failure instanceof ChannelError && failure.code !== 'unavailable';
    throw isRefusal ? new ChannelError('unfetchable', failure.message) : failure;
  });
  return readBody(Body.parse(messages?.[0] ?? {}));
}
