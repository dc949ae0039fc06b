import type { CallMade, Comparison, ListedTurn, Side } from '@recado/contracts';
import type { VNode } from 'preact';
import { useEffect, useRef } from 'preact/hooks';
import { counted, dateTime, money, sum } from '../../lib/format.ts';
import { linkTo } from '../../lib/route.ts';
import { errorInWords, outcomeInWords, type Tone } from '../../lib/words.ts';
import { Badge, Notice } from '../../parts/states.tsx';
import { ChangedWords } from './difference.tsx';
import { type Run, type Trying, TURNS_PER_CLICK } from './use-try.ts';

const VERDICTS: Record<Comparison['verdict'], [label: string, tone: Tone]> = {
  failed: ['Failed', 'bad'],
  different_calls: ['Different calls', 'bad'],
  same_calls: ['Other words', 'warn'],
  same: ['The same', 'good'],
};

interface Props {
  app: string;
  trying: Trying;
  run: Run;
  /** Whether the form has changed since the run began. */
  isOutdated: boolean;
}

export function TryResults({ app, trying, run, isOutdated }: Props): VNode {
  const { turns, results, goal, error } = run;
  const played = results.filter(Boolean);
  const left = (turns?.length ?? 0) - played.length;
  const costs = played.flatMap(({ played }) => played.usage?.cost ?? []);
  const section = useRef<HTMLElement>(null);
  useEffect(() => section.current?.scrollIntoView({ block: 'nearest' }), [run]);

  return (
    <section ref={section} class="stack tried" aria-label="What would change">
      <header class="card stack">
        <div class="row spread">
          <h2>What would change</h2>
          {trying.isRunning ? (
            <button type="button" disabled={run.isStopped} onClick={trying.stop}>
              {run.isStopped ? 'Stopping' : 'Stop'}
            </button>
          ) : (
            left > 0 &&
            !isOutdated && (
              <button type="button" onClick={trying.playMore}>
                Play {Math.min(left, TURNS_PER_CLICK)} more
              </button>
            )
          )}
        </div>
        <p class="muted">
          The latest turns are played again with these settings. No tool runs, and no user is sent anything.
          The model's calls are paid for, and its words may differ by chance.
        </p>
        {trying.isRunning && <progress aria-label="Turns played" max={goal || 1} value={played.length} />}
        <p class="row" role="status">
          {turns?.length === 0 ? (
            <span>This app has no conversation to play yet.</span>
          ) : (
            <span>
              Played {counted(played.length, 'turn')}
              {costs.length > 0 && `, at a cost of ${money(sum(costs))}`}.
            </span>
          )}
          {Object.entries(VERDICTS).map(([verdict, [label, tone]]) => {
            const count = played.filter((one) => one.verdict === verdict).length;
            return count > 0 && <Badge key={verdict} tone={tone}>{`${label}: ${count}`}</Badge>;
          })}
        </p>
        {error && <Notice tone="bad">{error}</Notice>}
        {isOutdated && <Notice tone="warn">The settings have changed since. Try them again.</Notice>}
      </header>
      {turns?.map((turn, at) => {
        const result = results[at];
        return result && <PlayedTurn key={at} app={app} {...turn} {...result} />;
      })}
    </section>
  );
}

function PlayedTurn(turn: { app: string } & ListedTurn & Comparison): VNode {
  const { app, userId: user, sessionId: session, time, feedback, verdict, input, recorded, played } = turn;
  const [label, tone] = VERDICTS[verdict];
  const replies = { before: recorded.reply, after: played.reply };
  return (
    <article class="turn card">
      <header class="row">
        <Badge tone={tone}>{label}</Badge>
        {feedback && <Badge>{feedback.score > 0 ? 'Thumbs up' : 'Thumbs down'}</Badge>}
        <a href={linkTo('sessions/timeline', { app, user, session })} target="_blank" rel="noopener">
          <bdi>{user}</bdi>
        </a>
        <time class="muted small">{dateTime(time)}</time>
      </header>
      <blockquote class="said" dir="auto">
        {turn.asked ? `${turn.asked}\n${input}` : input}
      </blockquote>
      <div class="sides">
        <OneSide
          title={verdict === 'same' ? 'Then and now' : 'Then'}
          side="before"
          of={recorded}
          replies={replies}
        />
        {verdict !== 'same' && (
          <OneSide title="With these settings" side="after" of={played} replies={replies} />
        )}
      </div>
    </article>
  );
}

interface SideProps {
  title: string;
  side: 'before' | 'after';
  of: Side;
  replies: { before: string; after: string };
}

function OneSide({ title, side, of: { calls, status, error, cause }, replies }: SideProps): VNode {
  const Mark = side === 'before' ? 'del' : 'ins';
  const [ending, tone] = outcomeInWords(status, error);
  return (
    <section aria-label={title}>
      <h3 class="who">{title}</h3>
      {calls.map((call, at) => (
        <p key={at} class="words">
          <code>{call.unmatched ? <Mark>{callText(call)}</Mark> : callText(call)}</code>{' '}
          {call.heldBy && (
            <Badge>{call.heldBy === 'approval' ? 'Needs approval' : 'Answered by a hook'}</Badge>
          )}
          {call.unmatched && side === 'after' && !call.heldBy && <Badge>New, and not run</Badge>}
        </p>
      ))}
      <ChangedWords {...replies} side={side} />
      {tone !== 'good' && (
        <p class={`small ${tone}`}>
          {[ending, error, cause].flatMap((text) => (text ? errorInWords(text) : [])).join(': ')}
        </p>
      )}
    </section>
  );
}

const callText = ({ agent, name, args }: CallMade): string =>
  `${agent ? `${agent}: ` : ''}${name} ${JSON.stringify(args)}`;
