import type { SessionIds } from '@recado/contracts';
import { Fragment, type VNode } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';
import type { Turn } from '../../../src/views/index.ts';
import { Empty } from '../../parts/states.tsx';
import { TurnStatus } from '../session/turn.tsx';
import { Composer, type Message } from './composer.tsx';

interface Props {
  ids: SessionIds;
  turns: Turn[];
  onSent(): void;
}

export function Conversation({ ids, turns, onSent }: Props): VNode {
  // A message is in no turn until the agent takes it up, which may be much later.
  const [queued, setQueued] = useState<Message[]>([]);
  const isQueued = ({ id }: Message): boolean => !turns.some(({ messageId }) => messageId === id);
  const waiting = queued.filter(isQueued);
  useEffect(() => setQueued((messages) => messages.filter(isQueued)), [turns.at(-1)?.id]);

  const log = useRef<HTMLDivElement>(null);
  useEffect(() => log.current?.scrollTo(0, log.current.scrollHeight), [turns.at(-1)?.end, waiting.length]);

  function sent(message: Message): void {
    setQueued((messages) => [...messages, message]);
    onSent();
  }

  return (
    <section class="conversation card">
      <div ref={log} role="log" aria-label="Conversation">
        {turns.length + waiting.length === 0 && (
          <Empty icon="chat" title="Say something">
            This is a real session: the app's model answers, and its tools run. Finish it to see it archived
            and embedded, then start a new one and ask what it remembers.
          </Empty>
        )}
        {turns.map((turn) => (
          <Fragment key={turn.id}>
            {turn.message && <Bubble from="user" text={turn.message.text} />}
            {turn.status && turn.reply && <Bubble from="agent" text={turn.reply} />}
            {!turn.status && turn === turns.at(-1) && <Bubble from="agent working" text="Working…" />}
            {(turn.status !== 'answered' || turn.error) && <TurnStatus {...turn} />}
          </Fragment>
        ))}
        {waiting.map(({ id, text }) => (
          <Bubble key={id} from="user queued" text={text} />
        ))}
      </div>
      <Composer ids={ids} onSent={sent} />
    </section>
  );
}

const Bubble = ({ from, text }: { from: string; text: string }): VNode => (
  <p class={`bubble said ${from}`} dir="auto">
    {text}
  </p>
);
