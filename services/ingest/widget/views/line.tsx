import type { ComponentChildren, JSX } from 'preact';
import { useMemo } from 'preact/hooks';
import type { Conversation } from '../conversation.ts';
import type { Action } from '../state/chat.ts';
import type { ChatFile, Decided, Line, Outgoing, Said } from '../state/types.ts';
import { FileView } from './file.tsx';
import { fill, useWords } from './hooks.ts';
import { Icon } from './icon.tsx';
import { markdown } from './markdown.tsx';

interface BubbleProps extends Pick<Said, 'kind' | 'text' | 'by'> {
  class?: string;
  files?: JSX.Element[];
  children?: ComponentChildren;
}

/** The user's own words are shown as they were typed, and all others as Markdown. */
export function Bubble({ kind, text, by, files, class: more = '', children }: BubbleProps): JSX.Element {
  const words = useWords();
  const content = useMemo(() => (kind === 'user' ? text : markdown(text)), [kind, text]);
  return (
    <div class={`said ${kind} ${more}`}>
      {kind === 'person' ? (
        <span class="author">
          <Icon name="person" />
          <bdi>{by ?? words.person}</bdi>
        </span>
      ) : (
        <span class="unseen">{kind === 'user' ? words.you : words.assistant}:</span>
      )}
      {kind === 'user' && files}
      {text && (
        <div class="bubble" dir="auto">
          {content}
        </div>
      )}
      {kind !== 'user' && files}
      {children}
    </div>
  );
}

/** A file's key is unique only within one log. Previews are cached for longer, so theirs also names the chat and its epoch. */
function viewsOf(files: ChatFile[], conversation: Conversation): JSX.Element[] {
  const { name, chat } = conversation.store;
  return files.map((file) => {
    const key = `${name} ${chat.epoch} ${file.key}`;
    return <FileView key={key} file={{ ...file, key }} load={() => conversation.bytesOf(file)} />;
  });
}

export function LineView({ line, conversation }: { line: Line; conversation: Conversation }): JSX.Element {
  const words = useWords();
  if (line.kind === 'decision') return <Decision {...line} />;
  if ('text' in line)
    return (
      <Bubble kind={line.kind} text={line.text} by={line.by} files={viewsOf(line.files, conversation)} />
    );
  return <p class={`note ${line.kind}`}>{fill(words[line.kind], { name: line.by ?? words.someone })}</p>;
}

const DECISION_ICONS = { approved: 'check', refused: 'close', expired: 'clock' } as const;

function Decision({
  how,
  question,
  children,
}: Pick<Decided, 'how' | 'question'> & { children?: ComponentChildren }): JSX.Element {
  const words = useWords();
  return (
    <div class={`card decision ${how}`}>
      <p dir="auto">{question}</p>
      <strong>
        <Icon name={DECISION_ICONS[how]} />
        {words[how]}
      </strong>
      {children}
    </div>
  );
}

interface OutgoingProps {
  item: Outgoing;
  /** Whether a try has failed, or there is no connection. */
  isHeld: boolean;
  conversation: Conversation;
  act(action: Action): void;
}

export function OutgoingView({ item, isHeld, conversation, act }: OutgoingProps): JSX.Element | null {
  const words = useWords();
  const { id, status } = item;
  const button = (type: 'requeued' | 'removed', label: string): JSX.Element => (
    <button type="button" class="link" onClick={() => act({ type, id })}>
      {label}
    </button>
  );
  const mark =
    status === 'refused' ? (
      <span class="mark failure" role="alert">
        <span>{words.notSent}</span>
        {button('requeued', words.tryAgain)}
        {button('removed', words.remove)}
      </span>
    ) : (
      !status && (
        <span class={isHeld ? 'mark' : 'mark soon'}>
          <Icon name="clock" />
          <span>{isHeld ? words.notSentYet : words.sending}</span>
          {isHeld && item.kind === 'message' && button('removed', words.remove)}
        </span>
      )
    );

  if (item.kind === 'retry') return mark || null;
  if (item.kind === 'decision')
    return (
      <Decision how={item.approved ? 'approved' : 'refused'} question={item.question}>
        {mark}
      </Decision>
    );
  return (
    <Bubble kind="user" text={item.text} files={viewsOf(item.files, conversation)}>
      {mark}
    </Bubble>
  );
}
