import type { Adapter } from '../adapter.ts';
import { withZeroWidth } from '../escapes.ts';
import type { Service } from './service.ts';

interface GoogleChatAdapter extends Adapter {
  endpointUrl?: string;
  authClient: { getRequestHeaders(url: string): Promise<ConstructorParameters<typeof Headers>[0]> };
  chatApi: { context: { _options: { rootUrl?: string } } };
}

interface Written {
  text?: string;
  /** The text without the app's name. */
  argumentText?: string;
}

interface Event {
  chat?: {
    messagePayload?: { message: Written };
    buttonClickedPayload?: { space: { name: string; type?: string; spaceType?: string } };
  };
  /** In an event from Pub/Sub. */
  message?: Written;
}

/** Google Chat would format what such a pair encloses, and has no escape for it. */
const MARKS = /(?<![\p{L}\d])([*_~`])(?=\S).*\1/u;

export const gchat: Service<GoogleChatAdapter, Event> = {
  title: 'Google Chat',
  // A message may have 32,000 bytes.
  maxChars: 4_000,
  // As in `<users/all>` and `<address|label>`.
  text: (text) => withZeroWidth(text, /<(?=\w)/g),
  // A card's text is HTML, and the adapter would halve `**`.
  cardText: (text) =>
    withZeroWidth(text, /\*(?=\*)/g)
      .replaceAll('&', '&amp;')
      .replaceAll('<', '&lt;')
      .replaceAll('>', '&gt;')
      .replaceAll('\n', '<br>'),
  needsCard: (text) => MARKS.test(text),
  // A button holds the address for its tap. Otherwise the adapter has that only in a process that has taken a webhook.
  getsTaps: ({ endpointUrl }) => endpointUrl !== undefined,

  // The adapter reads only the events of a Workspace add-on, and drops those of a classic Chat app without a word.
  async afterWebhook(_adapter, { request, response }, recado) {
    if (response.ok && Object(await request.json()).type === 'MESSAGE') recado.unknown('classic Chat app');
    return undefined;
  },

  // The adapter reads the text as Markdown, and drops its marks. Google posts a space's message only to an app that it names.
  read({ raw: { chat, message } }) {
    const written = chat?.messagePayload?.message ?? message;
    return { text: written?.argumentText?.trim() || written?.text, isNamed: chat ? true : undefined };
  },

  // The adapter gives a tap in a direct message the id of a group's thread.
  threadOfTap({ raw }) {
    const space = raw.chat?.buttonClickedPayload?.space;
    return space?.type === 'DM' || space?.spaceType === 'DIRECT_MESSAGE'
      ? `gchat:${space.name}:dm`
      : undefined;
  },

  // The adapter would read all of a file into memory, and one may have 200 MB.
  async download({ fetchMetadata }, { authClient, chatApi }, { fetchFile }) {
    if (!fetchMetadata?.resourceName) return undefined;
    const { origin } = new URL(chatApi.context._options.rootUrl ?? 'https://chat.googleapis.com');
    const url = `${origin}/v1/media/${encodeURI(fetchMetadata.resourceName)}?alt=media`;
    const headers = Object.fromEntries(new Headers(await authClient.getRequestHeaders(url)));
    return fetchFile(url, { origins: [origin], headers });
  },
};
