import type { SessionIds } from '@recado/contracts';
import { Fragment, type VNode } from 'preact';
import { useEffect, useLayoutEffect, useRef } from 'preact/hooks';
import type { Turn, TurnInput } from '../../../src/views/index.ts';
import { post, randomId } from '../../lib/api.ts';
import { parseRoute } from '../../lib/route.ts';
import { useAction } from '../../lib/use-action.ts';
import { Empty, Notice, Outcome } from '../../parts/states.tsx';
import { inputsOf, isByPerson, Offered, speakerLabel } from '../session/inputs.tsx';
import { TurnStatus } from '../session/turn.tsx';
import type { Session } from '../session/use-session.ts';
import { Composer, type Message } from './composer.tsx';
import { useDraft } from './use-draft.ts';
import { useEarlierTurns } from './use-earlier-turns.ts';

export function Conversation({ ids, session }: { ids: SessionIds; session: Session }): VNode {
  const { progress, timeline, running, queued, isLoaded } = session;
  const earlier = useEarlierTurns(ids, timeline.data);
  const turns = [...earlier.turns, ...session.turns];
  const draft = useDraft(ids, progress.refresh);
  const picking = useAction();
  const log = useRef<HTMLDivElement>(null);
  // Measured while rendering, so that what the reader sees stays in place when turns are added above it.
  const fromEnd = log.current ? log.current.scrollHeight - log.current.scrollTop : 0;
  useLayoutEffect(() => log.current?.scrollTo(0, log.current.scrollHeight - fromEnd), [turns[0]?.id]);
  useEffect(
    () => log.current?.scrollTo(0, log.current.scrollHeight),
    [turns.at(-1)?.end, queued.length, draft],
  );

  async function send(message: Message): Promise<void> {
    // Read the ids from the URL: clicking Send may have just changed the user, and the props are not updated yet.
    const { app, user, session } = parseRoute(location.hash).params;
    await post('/api/message', { app, user, session, ...message });
    progress.refresh();
  }
  const pick = (text: string): unknown => picking.run(() => send({ id: randomId(), text }));

  /** A draft is hidden once its text is in the log, or its model call has failed. */
  function liveDraft({ messageId, interim }: Turn): string | undefined {
    const isLive = draft?.messageId === messageId && !progress.data?.agent?.lastFailure;
    return isLive && draft && !interim.includes(draft.text) ? draft.text : undefined;
  }

  return (
    <section class="conversation card">
      <div ref={log} role="log" aria-label="Conversation">
        {isLoaded && turns.length + queued.length === 0 && (
          <Empty icon="chat" title="Say something">
            This is a real session: the app's model answers, and its tools run. Finish it to see it archived
            and embedded, then start a new one and ask what it remembers.
          </Empty>
        )}
        {earlier.showMore && (
          <button type="button" class="earlier small" onClick={earlier.showMore}>
            Show earlier messages
          </button>
        )}
        {earlier.error && <Notice tone="bad">{earlier.error}</Notice>}
        {turns.map((turn) => {
          const isLast = turn === turns.at(-1);
          const written = isLast && !turn.status ? liveDraft(turn) : undefined;
          return (
            <Fragment key={turn.id}>
              {inputsOf(turn).map((input, index) => (
                <InputBubble key={index} input={input} />
              ))}
              {[...turn.interim, turn.reply].map(
                (words, index) => words && <Bubble key={index} from="agent" text={words} />,
              )}
              <Offered {...turn} onPick={isLast && queued.length === 0 ? pick : undefined} />
              {written ? (
                <Bubble from="agent writing" text={written} />
              ) : (
                turn === running && <Bubble from="agent working" text="Working…" />
              )}
              {(turn.status !== 'answered' || turn.error) && !isByPerson(turn) && <TurnStatus {...turn} />}
            </Fragment>
          );
        })}
        {queued.map((input) => (
          <Bubble
            key={input.messageId}
            from={input.kind === 'message' ? 'user queued' : 'system'}
            who={input.kind === 'message' ? undefined : speakerLabel(input)}
            text={input.text}
          />
        ))}
        <Outcome of={picking} />
      </div>
      <Composer send={send} />
    </section>
  );
}

function InputBubble({ input }: { input: TurnInput }): VNode {
  if (input.kind === 'message') return <Bubble from="user" text={input.text} />;
  return (
    <Bubble from={input.kind === 'reply' ? 'person' : 'system'} who={speakerLabel(input)} text={input.text} />
  );
}

const Bubble = ({ from, who, text }: { from: string; who?: string; text: string }): VNode => (
  <p class={`bubble said ${from}`} dir="auto">
    {who && <bdi class="who">{who}</bdi>}
    {text}
  </p>
);
