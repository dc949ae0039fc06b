// What a channel is given to say, and the messages that it makes of that.
import { encodeJson, type UserIds } from '@recado/contracts';
import type { Sql } from '@recado/platform';
import type { Words } from '@recado/sdk';
import { chunk, isBlank, spelledOut } from '@recado/text';
import type { Reply } from '../../replies/sender.ts';
import { ownPendingApproval } from '../../waits/calls.ts';
import type { AppChannel } from '../channel.ts';
import { approvalButtons, choiceButtons, withButtonsLast, withLabels } from '../text/buttons.ts';
import { toPlainText } from '../text/plain.ts';
import { isAnnouncement } from './sends.ts';

const DEFAULT_MAX_CHARS = 4_000;

/** Without the mark of an announcement, which is not the channel's. */
export function replyAddress({ address: { isTemplate: _isTemplate, ...address } }: Reply): Reply['address'] {
  return address;
}

/** An outreach's words are sent as they are, and are not read as Markdown. */
export function wordsOf({ definition }: AppChannel, reply: Reply): Words {
  const { replyWindow } = definition;
  const { text = '', outcome, initiated } = reply;
  const template = isAnnouncement(reply) ? replyWindow?.template : replyWindow && initiated?.template;
  const choices = choiceButtons(outcome?.reply?.choices);
  return {
    ...(definition.buttons
      ? { text, buttons: choices }
      : { text: withLabels({ text, buttons: choices }), buttons: [] }),
    isMarkdown: initiated?.recipient === undefined,
    ...(template && { template }),
  };
}

export function messagesOf({ definition }: AppChannel, reply: Reply, words: Words): Pick<Words, 'text'>[] {
  const { render, markdown = false, maxChars = DEFAULT_MAX_CHARS } = definition;
  if (!words.template && words.buttons.length === 0 && isBlank(words.text)) return [];
  if (render) return render(words, replyAddress(reply));
  if (words.template) return [words];
  const text = words.isMarkdown && !markdown ? toPlainText(words.text) : words.text;
  return withButtonsLast(chunk(text, maxChars), words.buttons).map(
    (message): Words => ({ ...message, isMarkdown: words.isMarkdown && markdown }),
  );
}

/** Shows the tool's `approvalText`, or else the call as it would run, whatever the model has said of it. */
export async function questionFor(
  db: Sql,
  { ownWords }: AppChannel,
  user: UserIds,
  id: string,
): Promise<Words | undefined> {
  const wait = (await ownPendingApproval(db, user, id))?.wait;
  if (wait?.kind !== 'approval') return undefined;
  const args = Object.entries(wait.shown).map(([name, value]) => `${shown(name)}: ${shown(value)}`);
  const text = wait.text ?? [wait.call.name, ...args].join('\n');
  return { text, isMarkdown: false, buttons: approvalButtons(id, ownWords) };
}

/** Escapes line breaks and bidi controls, so that one argument cannot pose as another. Joiners stay: emoji need them. */
const shown = (value: unknown): string =>
  typeof value === 'string' && /^[^\p{Cc}\p{Cs}\p{Zl}\p{Zp}\p{Bidi_Control}]+$/u.test(value)
    ? value
    : spelledOut(encodeJson(value));
