// The conversation. Only finished lines are in the `log`, so a screen reader says each once, and no draft.
import { Fragment, type JSX } from 'preact';
import { useContext, useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { Conversation } from '../conversation.ts';
import { type Action, awaitedId, openApprovals } from '../state/chat.ts';
import type { Chat, Line, Outgoing } from '../state/types.ts';
import { ApprovalCard } from './approval.tsx';
import { Settings } from './hooks.ts';
import { IconButton } from './icon.tsx';
import { Bubble, LineView, OutgoingView } from './line.tsx';

/** Within this distance of the end, the view scrolls on when more comes. */
const NEAR_END_PX = 40;
/** The time is shown above a message that follows a pause of this length. */
const PAUSE_MS = 15 * 60_000;

interface Props {
  conversation: Conversation;
  chat: Chat;
  keepFocus(): void;
}

export function Messages({ conversation, chat, keepFocus }: Props): JSX.Element {
  const { words, language } = useContext(Settings);
  const { lines, outbox, draft, offer } = chat;
  const { scroller, isAtEnd, toEnd, onScroll } = useScrollToEnd(outbox);

  function act(action: Action): void {
    conversation.store.dispatch(action);
    keepFocus();
  }
  function choose(label: string): void {
    conversation.send(label);
    keepFocus();
  }

  const choices = outbox.some(({ kind, status }) => kind === 'message' && status !== 'refused')
    ? []
    : (offer?.choices ?? []);
  const lastLine = outbox.length === 0 && !chat.turn ? lines.at(-1) : undefined;
  const failedId = lastLine?.kind === 'agent' ? lastLine.failedId : undefined;
  // A reply's first words can come before the event of its message.
  const awaited = awaitedId(chat);
  const answered = outbox.findIndex(({ id }) => id === (draft?.messageId ?? awaited)) + 1;
  const outgoing = (item: Outgoing): JSX.Element => (
    <OutgoingView
      key={item.id}
      item={item}
      isHeld={Boolean(chat.hold || chat.isOffline)}
      conversation={conversation}
      act={act}
    />
  );

  return (
    <div class="messages">
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it */}
      <div class="scroller" ref={scroller} onScroll={onScroll} tabIndex={0}>
        <div class="column">
          <Bubble kind="agent" text={words.greeting} />
          <div class="column" role="log" aria-label={words.title} aria-relevant="additions">
            {withTimes(lines).map(({ line, time }) => (
              <Fragment key={line.id}>
                {time && <time class="note">{spellTime(time, language)}</time>}
                <LineView line={line} conversation={conversation} />
                {line.id === offer?.lineId && choices.length > 0 && (
                  <div class="choices">
                    {choices.map(({ id, label }) => (
                      <button key={id} type="button" dir="auto" onClick={() => choose(label)}>
                        {label}
                      </button>
                    ))}
                  </div>
                )}
              </Fragment>
            ))}
            {openApprovals(chat).map((approval) => (
              <ApprovalCard key={`open:${approval.id}`} approval={approval} act={act} />
            ))}
          </div>
          {failedId && (
            <div class="choices">
              <button
                type="button"
                onClick={() => act({ type: 'queued', item: { kind: 'retry', id: failedId } })}
              >
                {words.tryAgain}
              </button>
            </div>
          )}
          {outbox.slice(0, answered).map(outgoing)}
          {draft?.text.trim() ? (
            <Bubble kind="agent" class="draft" text={draft.text} />
          ) : (
            awaited &&
            !chat.isOffline && (
              <div class="typing" role="img" aria-label={words.typing}>
                <i />
                <i />
                <i />
              </div>
            )
          )}
          {outbox.slice(answered).map(outgoing)}
          {chat.previous && (
            <button type="button" class="link note" onClick={() => act({ type: 'previousChat' })}>
              {words.previousChat}
            </button>
          )}
        </div>
      </div>
      {!isAtEnd && (
        <IconButton
          icon="down"
          class="to-end"
          label={words.toEnd}
          onClick={() => {
            toEnd();
            keepFocus();
          }}
        />
      )}
    </div>
  );
}

function withTimes(lines: Line[]): { line: Line; time?: number }[] {
  let last = 0;
  return lines.map((line) => {
    if (!('at' in line)) return { line };
    const time = line.at - last > PAUSE_MS ? line.at : undefined;
    last = line.at;
    return { line, time };
  });
}

function spellTime(at: number, language: string): string {
  const isToday = new Date(at).toDateString() === new Date().toDateString();
  return new Date(at).toLocaleString(language, {
    dateStyle: isToday ? undefined : 'medium',
    timeStyle: 'short',
  });
}

/** Stays at the end while the reader is there, and goes there when they send something. */
function useScrollToEnd(outbox: Outgoing[]) {
  const scroller = useRef<HTMLDivElement>(null);
  const [isAtEnd, setAtEnd] = useState(true);
  const place = useRef({ follows: true, top: 0 });

  function toEnd(): void {
    const element = scroller.current as HTMLDivElement;
    element.scrollTop = element.scrollHeight;
    place.current = { follows: true, top: element.scrollTop };
    setAtEnd(true);
  }

  // More may have been drawn between a scroll and its event, so only a move upwards stops the following.
  function onScroll(): void {
    const { scrollHeight, scrollTop: top, clientHeight } = scroller.current as HTMLDivElement;
    const follows =
      scrollHeight - top - clientHeight < NEAR_END_PX || (place.current.follows && top >= place.current.top);
    place.current = { follows, top };
    setAtEnd(follows);
  }

  useLayoutEffect(() => {
    const element = scroller.current as HTMLDivElement;
    const observer = new ResizeObserver(() => place.current.follows && toEnd());
    observer.observe(element);
    observer.observe(element.firstElementChild as Element);
    return () => observer.disconnect();
  }, []);

  const known = useRef(outbox);
  useLayoutEffect(() => {
    if (outbox.some(({ id }) => !known.current.some((item) => item.id === id))) toEnd();
    known.current = outbox;
  }, [outbox]);

  return { scroller, isAtEnd, toEnd, onScroll };
}
