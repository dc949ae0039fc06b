import type { VNode } from 'preact';
import { post } from '../../lib/api.ts';
import { linkTo, type PageProps } from '../../lib/route.ts';
import { useAction } from '../../lib/use-action.ts';
import { useFollowEnd } from '../../lib/use-follow-end.ts';
import { useView } from '../../lib/use-view.ts';
import { Page } from '../../parts/page.tsx';
import { Empty, Loaded, Outcome } from '../../parts/states.tsx';
import { Controls } from './controls.tsx';
import { Desk } from './desk.tsx';
import { Journey } from './journey.tsx';
import { TurnCard } from './turn.tsx';
import { useSession } from './use-session.ts';
import { Waits } from './waits.tsx';

export function SessionPage({ params: { app = '', user = '', session = '', upTo } }: PageProps): VNode {
  const ids = { app, user, session };
  const { progress, timeline } = useSession(ids, upTo);
  const agent = progress.data?.agent;
  const waits = useView('/api/waits', ids, { everyMs: 2_000, version: agent?.lastSeq });
  useFollowEnd(timeline.data, Boolean(agent?.handedOff));
  const action = useAction();
  const isLive = !upTo && Boolean(agent?.inTurn);
  const retry = (id?: string): unknown =>
    action.run(async () => void (await post('/api/retry', { ...ids, id })));

  return (
    <Page
      title={session}
      about={
        <>
          A session of <a href={linkTo('memory', { app, user })}>{user}</a> in {app} ·{' '}
          <a href={linkTo('jobs', { text: session })}>Its jobs</a>
        </>
      }
      actions={<Controls ids={ids} progress={progress.data} action={action} />}
    >
      <Outcome of={action} />
      <Loaded view={progress}>{(data) => <Journey progress={data} />}</Loaded>
      {progress.data?.ingest && <Loaded view={waits}>{(data) => <Waits waits={data} />}</Loaded>}
      {progress.data && (
        <Loaded view={timeline}>
          {({ turns, earlier }) => (
            <>
              {earlier && (
                <a href={linkTo('sessions/timeline', { ...ids, upTo: `${earlier}` })}>Earlier turns</a>
              )}
              {turns.map((turn) => (
                <TurnCard
                  key={turn.id}
                  turn={turn}
                  isRunning={isLive && turn === turns.at(-1) && !turn.status}
                  onRetry={
                    turns.some(({ retryOf }) => retryOf === turn.messageId)
                      ? undefined
                      : () => retry(turn.messageId)
                  }
                />
              ))}
              {turns.length === 0 && (
                <Empty icon="sessions" title="The agent has no events of this session">
                  It has not started, or it was imported straight into memory, or it has been deleted.
                </Empty>
              )}
              {upTo && <a href={linkTo('sessions/timeline', ids)}>Back to the latest turns</a>}
            </>
          )}
        </Loaded>
      )}
      {agent && !upTo && (
        <Desk key={linkTo('', ids)} ids={ids} handedOff={agent.handedOff} onChange={progress.refresh} />
      )}
    </Page>
  );
}
