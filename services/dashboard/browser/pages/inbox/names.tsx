// How the inbox names a customer and their channel.
import type { SessionIds } from '@recado/contracts';
import type { VNode } from 'preact';
import { sum } from '../../lib/format.ts';
import { linkTo, type Params } from '../../lib/route.ts';
import { channelInWords, userInWords } from '../../lib/words.ts';

/** To staff, a conversation by the API or the widget is one on the web. */
export const channelName = (channel = 'webhook'): string =>
  channel === 'webhook' ? 'Web' : channelInWords(channel);

export const contactName = ({ name, phone, user }: { name?: string; phone?: string; user: string }): string =>
  name ?? phone ?? userInWords(user);

/** The link is also the conversation's key in lists and drafts. */
export const linkToCase = ({ app, user, session }: SessionIds, others?: Params): string =>
  linkTo('inbox', { ...others, app, user, session });

const HUES = [280, 220, 160, 70, 20, 330];

export function Avatar({ name }: { name: string }): VNode {
  const initials = (name.match(/(?<![\p{L}\p{M}\d])\p{L}/gu) ?? ['#']).slice(0, 2).join('');
  const hue = HUES[sum([...name].map((letter) => letter.codePointAt(0) ?? 0)) % HUES.length];
  return (
    <span class="avatar" style={{ '--hue': hue }} aria-hidden="true">
      {initials.toUpperCase()}
    </span>
  );
}
