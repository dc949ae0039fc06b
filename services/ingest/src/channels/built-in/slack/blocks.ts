// A reply as Slack's messages, with buttons where they fit.
import type { Button, Words } from '@recado/sdk';
import { chunk, isBlank } from '@recado/text';
import type { KnownBlock } from '@slack/web-api';
import { withLabels } from '../../text/buttons.ts';
import { withEntities } from '../../text/markdown.ts';
import { slackMessages } from './mrkdwn.ts';

const MAX_SECTION_CHARS = 3_000;
const BUTTONS = { count: 25, labelChars: 75 };

/** With blocks, the text is only for notifications and screen readers. */
export interface Outgoing {
  text: string;
  blocks?: KnownBlock[];
  mrkdwn?: boolean;
}

export function render(words: Words): Outgoing[] {
  if (words.isMarkdown) return replyMessages(words);
  if (words.buttons.length > 0) return questionMessages(words);
  return chunk(words.text, MAX_SECTION_CHARS).map((text) => ({ text: withEntities(text), mrkdwn: false }));
}

function replyMessages(reply: Words): Outgoing[] {
  const { buttons: choices } = reply;
  const fit = choices.every(({ label }) => label.length <= BUTTONS.labelChars && !isBlank(label));
  if (choices.length === 0 || choices.length > BUTTONS.count || !fit)
    return slackMessages(withLabels(reply)).map((text) => ({ text }));

  const messages = slackMessages(reply.text).map((text) => ({ text }));
  const list = withEntities(withLabels({ ...reply, text: '' }));
  const last = messages.at(-1)?.text;
  if (!last || last.length + list.length > MAX_SECTION_CHARS)
    return [...messages, { text: list, blocks: [actionsBlock(choices)] }];
  // Unless it is verbatim, Slack makes a mention of "@here".
  const section = { type: 'section', text: { type: 'mrkdwn', text: last, verbatim: true } } as const;
  return [...messages.slice(0, -1), { text: `${last}\n${list}`, blocks: [section, actionsBlock(choices)] }];
}

function questionMessages({ text, buttons }: Words): Outgoing[] {
  const [firstLine = ''] = text.split('\n');
  return chunk(text, MAX_SECTION_CHARS).map((words, at, all) => ({
    text: withEntities(firstLine),
    blocks: [
      { type: 'section', text: { type: 'plain_text', text: words } },
      ...(at === all.length - 1 ? [actionsBlock(buttons)] : []),
    ],
  }));
}

const actionsBlock = (buttons: Button[]): KnownBlock => ({
  type: 'actions',
  elements: buttons.map(({ id, label }) => ({
    type: 'button',
    action_id: id,
    value: label,
    text: { type: 'plain_text', text: label },
  })),
});
