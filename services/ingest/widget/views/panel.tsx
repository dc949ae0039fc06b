import type { WidgetWords } from '@recado/contracts';
import type { JSX } from 'preact';
import { useRef } from 'preact/hooks';
import type { Account } from '../account.ts';
import { canStartAnew, EMPTY, nextToSend } from '../state/chat.ts';
import type { Chat } from '../state/types.ts';
import { Composer } from './composer.tsx';
import { TOUCH, useWords } from './hooks.ts';
import { Icon, IconButton } from './icon.tsx';
import { Messages } from './messages.tsx';

function whoAnswers({ handoff }: Chat, words: WidgetWords): string {
  if (!handoff) return words.assistant;
  return handoff.person ? (handoff.person.by ?? words.person) : words.waiting;
}

function warningFor(chat: Chat, words: WidgetWords): string {
  if (chat.isOffline && (chat.logId !== undefined || nextToSend(chat))) return words.offline;
  return chat.hold?.isRateLimit && nextToSend(chat) ? words.slowDown : '';
}

export function Panel({
  title,
  account,
  onClose,
}: {
  title: string;
  account: Account;
  onClose(): void;
}): JSX.Element {
  const words = useWords();
  const body = useRef<HTMLDivElement>(null);
  const { conversation, isSignedOut } = account;
  const chat = conversation?.store.chat ?? EMPTY;

  /** For a button that goes away when it is pressed, which would leave the keyboard's focus nowhere. */
  const keepFocus = (): void =>
    body.current?.querySelector<HTMLElement>(TOUCH.matches ? '.scroller' : 'textarea')?.focus();

  function startAnew(): void {
    conversation?.store.dispatch({ type: 'newChat' });
    keepFocus();
  }

  return (
    <div class="body" ref={body}>
      <header>
        <span class="icon avatar">
          <Icon name={chat.handoff?.person ? 'person' : 'chat'} />
        </span>
        <div>
          <h2 dir="auto">{title}</h2>
          <p dir="auto">{whoAnswers(chat, words)}</p>
        </div>
        {chat.session && (
          <IconButton
            icon="compose"
            label={words.newChat}
            disabled={!canStartAnew(chat)}
            onClick={startAnew}
          />
        )}
        <IconButton icon="close" label={words.close} onClick={onClose} />
      </header>
      {conversation ? (
        <Messages
          key={conversation.store.name}
          conversation={conversation}
          chat={chat}
          keepFocus={keepFocus}
        />
      ) : (
        <p class="messages notice">{isSignedOut ? words.signIn : words.connecting}</p>
      )}
      <p class="warning" role="status">
        {warningFor(chat, words)}
      </p>
      <Composer conversation={conversation} chat={chat} dropZone={body} />
    </div>
  );
}
