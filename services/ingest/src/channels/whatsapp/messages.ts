// A reply as WhatsApp's messages: its own markup, within its limits, with buttons or a list where the choices fit one.
import type { JsonObject, OwnWords, Template } from '@recado/contracts';
import { cut, isBlank } from '@recado/text';
import { isPlain, type LoadedFile, type Reply, withChoices } from '../../replies/sender.ts';
import { type Button, choiceButtons, POINTER, type Question } from '../buttons.ts';
import { inMarkup, type Markup } from '../markdown.ts';
import { MARKS, splitMarked } from '../marks.ts';

const MAX_TEXT_CHARS = 4_096;
const MAX_BODY_CHARS = 1_024;
const BUTTONS = { count: 3, titleChars: 20 };
const ROWS = { count: 10, titleChars: 24, descriptionChars: 72 };

const MARKUP: Markup = {
  ...MARKS,
  link(href, label) {
    const target = href.replace(/^mailto:/i, '');
    return MARKS.escaped(!label || target.endsWith(label) ? target : `${label} (${target})`);
  },
};

const CLIENT = {
  maxChars: MAX_TEXT_CHARS,
  /** The start of a fence. */
  unfinished: /(?<!`)`{1,2}$/,
  link: /\(?https?:\/\/[^\s*_~`]+/,
};

export const whatsAppTexts = (markdown: string): string[] => splitMarked(inMarkup(markdown, MARKUP), CLIENT);

/** `words` is what a later quotation of it shows. */
export interface Outgoing {
  words: string;
  content: JsonObject;
}

/** WhatsApp has no buttons or lists in a group. */
export const isToGroup = ({ address }: Reply): boolean => address.recipient_type === 'group';

export function replyMessages(reply: Reply, own: OwnWords): Outgoing[] {
  const { text = '', initiated } = reply;
  if (initiated?.template) return [templateMessage(initiated.template, text)];
  if (isPlain(reply)) return questionMessages({ text, buttons: [] }, own);
  const action = isToGroup(reply) ? undefined : actionFor(choiceButtons(reply), own);
  return withButtons(whatsAppTexts(action ? text : withChoices(reply)), action);
}

export const questionMessages = ({ text, buttons }: Question, own: OwnWords): Outgoing[] =>
  withButtons(splitMarked(MARKS.escaped(text), CLIENT), actionFor(buttons, own));

export function templateMessage(
  { name, language, params = [] }: Template & { params?: string[] },
  words = '',
): Outgoing {
  const body = { type: 'body', parameters: params.map((text) => ({ type: 'text', text })) };
  const template = { name, language: { code: language }, components: params.length > 0 ? [body] : undefined };
  return { words, content: { type: 'template', template } };
}

/** Any other type is sent as a document. */
const MEDIA_TYPES: [string, RegExp][] = [
  ['image', /^image\/(?:jpeg|png)$/],
  ['audio', /^audio\/(?:aac|amr|mpeg|mp4|ogg)$/],
  ['video', /^video\/(?:mp4|3gpp)$/],
];

/** `id` is that of the uploaded file. */
export function fileMessage({ mimeType, name }: LoadedFile, id: string): Outgoing {
  const [type] = MEDIA_TYPES.find(([, pattern]) => pattern.test(mimeType)) ?? [];
  return {
    words: name,
    content: type ? { type, [type]: { id } } : { type: 'document', document: { id, filename: name } },
  };
}

/** The last text carries the action, if it is short enough. */
function withButtons(texts: string[], action: JsonObject | undefined): Outgoing[] {
  const plain = texts.map((body) => ({ words: body, content: { type: 'text', text: { body } } }));
  if (!action) return plain;
  const last = texts.at(-1);
  const words = last && last.length <= MAX_BODY_CHARS ? last : POINTER;
  const content = { type: 'interactive', interactive: { ...action, body: { text: words } } };
  return [...(words === last ? plain.slice(0, -1) : plain), { words, content }];
}

/** A tap brings back only the title and the description, so one of them must hold the whole label. */
function actionFor(buttons: Button[], own: OwnWords): JsonObject | undefined {
  const labels = buttons.map(({ label }) => label);
  const fit = (count: number, chars: number): boolean =>
    labels.length <= count &&
    labels.every((label) => label.length <= chars && !isBlank(label) && !label.includes('\n'));
  if (labels.length === 0 || new Set(labels).size < labels.length) return undefined;

  if (fit(BUTTONS.count, BUTTONS.titleChars)) {
    const replies = buttons.map(({ id, label }) => ({ type: 'reply', reply: { id, title: label } }));
    return { type: 'button', action: { buttons: replies } };
  }
  if (!fit(ROWS.count, ROWS.descriptionChars)) return undefined;
  const rows = buttons.map(({ id, label }) =>
    label.length <= ROWS.titleChars
      ? { id, title: label }
      : { id, title: `${cut(label, ROWS.titleChars - 1)}…`, description: label },
  );
  return { type: 'list', action: { button: own.options, sections: [{ rows }] } };
}
