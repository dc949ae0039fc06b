// Slack reads its own mrkdwn, in which `<...>` can notify a whole workspace.
import { inMarkup, MARKS, type Markup, splitMarked, withEntities } from '../markdown.ts';

export const MAX_MESSAGE_CHARS = 4_000;

/** The start of a link, an escape or a fence. */
const UNFINISHED = /<[^<>]*$|&\w*$|(?<!`)`{1,2}$/;

const escaped = (text: string): string => MARKS.escaped(withEntities(text));

const MRKDWN: Markup = {
  ...MARKS,
  escaped,
  link: (href, label) => `<${escaped(href).replaceAll('|', '%7C')}${label ? `|${escaped(label)}` : ''}>`,
};

/** The reply as one or more messages. Their only `<...>` are links to the web or to mail. */
export const slackMessages = (markdown: string): string[] =>
  splitMarked(inMarkup(markdown, MRKDWN), MAX_MESSAGE_CHARS, UNFINISHED);
