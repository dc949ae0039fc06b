// A reply as what an adapter posts.
import { chunk } from '@recado/text/chunk';
import type { Button, OutgoingFile, Words } from '../channels/channel.ts';
import { ChannelError } from '../channels/error.ts';
import type { Post } from './adapter.ts';
import type { Service } from './services/service.ts';

/** Discord's limits, which are the tightest. A button's id and its value share `idChars`. */
const BUTTON_LIMITS = { count: 25, labelChars: 80, idChars: 99 };
/** The text of a card that has only buttons, since Discord refuses an empty one. */
const POINTER = '👇';

/** It gives one post, unless there are choices that do not fit on buttons. Those follow as lines. */
export function postsOf({ text, isMarkdown, buttons }: Words, service: Service, maxChars: number): Post[] {
  const card = (buttons: Button[]): Post =>
    cardOf(service.cardText?.(text || POINTER, isMarkdown) ?? text, buttons);
  if (buttons.length === 0) {
    const raw = service.text(text, isMarkdown);
    return [service.needsCard?.(raw) ? card([]) : { raw }];
  }
  const fit = buttons.every(({ label }) => label.length <= BUTTON_LIMITS.labelChars);
  if (fit && buttons.length <= BUTTON_LIMITS.count) return [card(buttons)];

  const list = buttons.map(({ label }) => `• ${label}`).join('\n');
  const lists = chunk(list, maxChars).map((text) => ({ text, isMarkdown: false }));
  const all = text ? [{ text, isMarkdown }, ...lists] : lists;
  return all.flatMap((words) => postsOf({ ...words, buttons: [] }, service, maxChars));
}

/** A tap brings back a button's id and value, but not its label. So the value is the label. */
function cardOf(content: string, buttons: Button[]): Post {
  const children = buttons.map(({ id, label }) => ({
    type: 'button' as const,
    id,
    label,
    value: label.slice(0, BUTTON_LIMITS.idChars - id.length).toWellFormed(),
  }));
  return {
    card: {
      type: 'card',
      children: [
        { type: 'text', content },
        { type: 'actions', children },
      ],
    },
  };
}

/** An adapter that cannot send a file may drop it and report success, so it is never given one. */
export function postOfFile({ name, mimeType, bytes }: OutgoingFile, { title, takesFile }: Service): Post {
  if (!takesFile?.(mimeType))
    throw new ChannelError('refused', `The adapter for ${title} cannot send a file of the type ${mimeType}`);
  return { raw: '', files: [{ data: new Blob([bytes]), filename: name, mimeType }] };
}
