import type { Adapter } from '../adapter.ts';
import { asMarkdown, outsideCode, withZeroWidth } from '../escapes.ts';
import type { Service } from './service.ts';

interface DiscordAdapter extends Adapter {
  apiBaseUrl: string;
}

const MAX_CHARS = 2_000;
const FILE_ORIGINS = ['https://cdn.discordapp.com', 'https://media.discordapp.net'];
/** What would notify someone, even in code. */
const MENTIONS = /@(?=everyone|here)|<(?=@)|(?<!\w)@(?=\d)/g;
/** The adapter rewrites any other `@name` outside code, as `<@name>`. */
const NAMES = /(?<!\w)@(?=\w)/g;

const escaped = (text: string, isMarkdown: boolean): string =>
  outsideCode(withZeroWidth(asMarkdown(text, isMarkdown), MENTIONS), (part) => withZeroWidth(part, NAMES));

export const discord: Service<DiscordAdapter> = {
  title: 'Discord',
  maxChars: MAX_CHARS,
  cutsAtChars: MAX_CHARS,
  markdown: true,
  text: escaped,
  cardText: escaped,
  // Escapes can double a text's length, and a card holds twice as much.
  needsCard: (text) => text.length > MAX_CHARS,
  takesFile: () => true,
  errorCodes: { 10013: 'recipient-refused', 50007: 'recipient-refused' },

  read: ({ text, isMention = false }, { botUserId }) => ({
    text: text.replace(new RegExp(`^\\s*<@!?${botUserId}>[\\s,:]*`), '') || text,
    isNamed: isMention,
  }),

  download: ({ url = '' }, { apiBaseUrl }, { fetchFile }) =>
    fetchFile(url, { origins: [...FILE_ORIGINS, new URL(apiBaseUrl).origin] }),
};
