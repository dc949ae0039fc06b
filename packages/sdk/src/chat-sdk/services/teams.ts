import type { Adapter } from '../adapter.ts';
import { asMarkdown, outsideCode, withZeroWidth } from '../escapes.ts';
import type { Service } from './service.ts';

interface TeamsAdapter extends Adapter {
  app: { log: object };
  bridgeAdapter: { logger: object };
  getIncomingUser(): Promise<null>;
  decodeThreadId(thread: string): { conversationId: string };
}

interface Activity {
  text?: string;
  from?: { id?: string; role?: string };
  recipient?: { id?: string };
  entities?: { type: string; text?: string; mentioned?: { id?: string } }[];
}

const ENTITIES: Record<string, string> = { lt: '<', gt: '>', amp: '&', quot: '"', '#39': "'", nbsp: ' ' };
/** HTML, an image, which Teams would load unasked, and a card's `{{DATE()}}`. */
const MARKUP = /<(?=[a-z/!?])|&(?=#?\w+;)|!(?=\[)|\{(?=\{)/gi;

/** Teams joins lines that do not end in two spaces. */
const escaped = (text: string, isMarkdown: boolean): string =>
  outsideCode(withZeroWidth(asMarkdown(text, isMarkdown), MARKUP), (part) =>
    part.replace(/(?<!\n)\n(?!\n)/g, '  \n'),
  );

export const teams: Service<TeamsAdapter, Activity> = {
  title: 'Teams',
  // A message may have 40 kB, counted as UTF-16.
  maxChars: 4_000,
  markdown: true,
  text: escaped,
  cardText: escaped,
  // The adapter sends a file as a data address, which Teams takes only for a picture.
  takesFile: (mimeType) => /^image\/(?:png|jpeg|gif)$/.test(mimeType),

  prepare(adapter, logger) {
    adapter.bridgeAdapter.logger = logger;
    // Under LOG_LEVEL=debug, Microsoft's library would print each message.
    Object.assign(adapter.app.log, logger);
    // It asks Teams for the writer's email address, with no time limit, while the webhook waits.
    adapter.getIncomingUser = async () => null;
  },

  // The adapter reads the text as Markdown and HTML, and so drops the stars of `2*3*4` and all between `<` and `>`.
  read({ raw: { text = '', from, recipient, entities } }) {
    const name = entities?.find(
      ({ type, mentioned }) => type === 'mention' && mentioned?.id === recipient?.id,
    )?.text;
    const whole = text.trim();
    const words =
      name && whole.startsWith(name) ? whole.slice(name.length).replace(/^(?:\s|&nbsp;)+/, '') : whole;
    return {
      text: (words || whole)
        .replace(/<at>([^<]*)<\/at>/g, '@$1')
        .replace(/&(lt|gt|amp|quot|#39|nbsp);/g, (entity, key) => ENTITIES[key] ?? entity),
      isNamed: name !== undefined,
      isBot: from?.role === 'bot' || from?.id?.startsWith('28:'),
    };
  },

  // The adapter's id also holds the address of a regional server.
  stableId: (thread, adapter) => adapter.decodeThreadId(thread).conversationId,
};
