import type { SessionIds } from '@recado/contracts';
import { Fragment, type VNode } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';
import type { Saying, Turn } from '../../../src/views/index.ts';
import { post } from '../../lib/api.ts';
import { Composer, type Message } from '../../parts/composer.tsx';
import { Empty } from '../../parts/states.tsx';
import { inputsOf, isByPerson, Offered, speakerOf } from '../session/sayings.tsx';
import { TurnStatus } from '../session/turn.tsx';

interface Props {
  ids: SessionIds;
  turns: Turn[];
  onSent(): void;
}

export function Conversation({ ids, turns, onSent }: Props): VNode {
  // A message is in no turn until the agent takes it up, which may be much later.
  const [queued, setQueued] = useState<Message[]>([]);
  const isQueued = ({ id }: Message): boolean =>
    !turns.flatMap(inputsOf).some(({ messageId }) => messageId === id);
  const waiting = queued.filter(isQueued);
  useEffect(() => setQueued((messages) => messages.filter(isQueued)), [turns]);

  const log = useRef<HTMLDivElement>(null);
  useEffect(() => log.current?.scrollTo(0, log.current.scrollHeight), [turns.at(-1)?.end, waiting.length]);

  async function send(message: Message): Promise<void> {
    await post('/api/message', { ...ids, ...message });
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
            {inputsOf(turn).map((input, index) => (
              <InputBubble key={index} input={input} />
            ))}
            {turn.status && turn.reply && <Bubble from="agent" text={turn.reply} />}
            <Offered {...turn} />
            {!turn.status && turn === turns.at(-1) && <Bubble from="agent working" text="Working…" />}
            {(turn.status !== 'answered' || turn.error) && !isByPerson(turn) && <TurnStatus {...turn} />}
          </Fragment>
        ))}
        {waiting.map(({ id, text }) => (
          <Bubble key={id} from="user queued" text={text} />
        ))}
      </div>
      <Composer label="Message" placeholder="Write a message" takesFocus send={send} />
    </section>
  );
}

function InputBubble({ input }: { input: Saying }): VNode {
  if (input.kind === 'message') return <Bubble from="user" text={input.text} />;
  return (
    <Bubble from={input.kind === 'reply' ? 'person' : 'aside'} who={speakerOf(input)} text={input.text} />
  );
}

const Bubble = ({ from, who, text }: { from: string; who?: string; text: string }): VNode => (
  <p class={`bubble said ${from}`} dir="auto">
    {who && <bdi class="who">{who}</bdi>}
    {text}
  </p>
);
