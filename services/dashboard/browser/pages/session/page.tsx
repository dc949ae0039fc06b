import type { SessionIds } from '@recado/contracts';
import type { VNode } from 'preact';
import { post } from '../../lib/api.ts';
import { linkTo, type PageProps } from '../../lib/route.ts';
import { useAction } from '../../lib/use-action.ts';
import { useFollowEnd } from '../../lib/use-follow-end.ts';
import { useView } from '../../lib/use-view.ts';
import { ForRole } from '../../parts/for-role.tsx';
import { Page } from '../../parts/page.tsx';
import { Empty, Loaded, Outcome } from '../../parts/states.tsx';
import { Controls } from './controls.tsx';
import { PipelineProgress, Setbacks } from './progress.tsx';
import { SpendingFigures } from './spending.tsx';
import { TurnCard } from './turn.tsx';
import { Unstarted } from './unstarted.tsx';
import { useSession } from './use-session.ts';
import { Waits } from './waits.tsx';

export const SessionPage = ({ params: { app = '', user = '', session = '', upTo } }: PageProps): VNode => (
  <Timeline key={linkTo('', { app, user, session, upTo })} ids={{ app, user, session }} upTo={upTo} />
);

/** The page opens at the latest turn, so errors and controls are at the bottom too. */
function Timeline({ ids, upTo }: { ids: SessionIds; upTo?: string }): VNode {
  const session = useSession(ids, upTo);
  const { progress, timeline, turns, running, queued, kept } = session;
  const { agent, ingest } = progress.data ?? {};
  const waits = useView('/api/waits', ids, { everyMs: 2_000, version: agent?.lastSeq });
  const spending = useView('/api/session/spending', ids, {
    everyMs: 5_000,
    version: `${ingest?.pending} ${agent?.lastSeq}`,
  });
  const deliveries = useView('/api/session/deliveries', ids, { everyMs: 2_000, version: ingest?.pending });
  useFollowEnd(session.isLoaded);
  const action = useAction();
  const retry = (id?: string): unknown => action.run(() => post('/api/retry', { ...ids, id }));
  const earlier = timeline.data?.earlier;

  return (
    <Page
      title={ids.session}
      about={
        <>
          A session of <a href={linkTo('memory', { app: ids.app, user: ids.user })}>{ids.user}</a> in{' '}
          {ids.app}
          <ForRole least="admin">
            {' '}
            · <a href={linkTo('jobs', ids)}>Its jobs</a>
          </ForRole>
        </>
      }
    >
      <Loaded view={progress}>{(data) => <PipelineProgress progress={data} />}</Loaded>
      {spending.data && spending.data.inputTokens + spending.data.feedback.length > 0 && (
        <section class="card flush" aria-label="Cost and feedback">
          <SpendingFigures {...spending.data} />
        </section>
      )}
      {earlier && <a href={linkTo('sessions/timeline', { ...ids, upTo: `${earlier}` })}>Earlier turns</a>}
      {turns.map((turn) => (
        <TurnCard
          key={turn.id}
          ids={ids}
          turn={turn}
          isRunning={turn === running}
          isDelayed={Boolean(agent?.lastFailure)}
          delivery={deliveries.data?.find(({ messageId }) => messageId === turn.messageId)}
          feedback={spending.data?.feedback.find(({ messageId }) => messageId === turn.messageId)}
          onRetry={
            turns.some(({ retryOf }) => retryOf === turn.messageId) ? undefined : () => retry(turn.messageId)
          }
        />
      ))}
      {progress.data && (
        <Loaded view={timeline}>
          {() =>
            turns.length + queued.length === 0 && (
              <Empty icon="sessions" title="The agent has no events of this session">
                It has not started, or it was imported straight into memory, or it has been deleted.
              </Empty>
            )
          }
        </Loaded>
      )}
      {upTo ? (
        <a href={linkTo('sessions/timeline', ids)}>Back to the latest turns</a>
      ) : (
        <>
          <Setbacks {...progress.data} />
          <Unstarted title="Queued" inputs={queued} />
          <Unstarted title="Kept for the hand-back" inputs={kept} />
          {ingest && <Loaded view={waits}>{(data) => <Waits waits={data} />}</Loaded>}
          <Outcome of={action} />
          <Controls ids={ids} session={session} action={action} />
        </>
      )}
    </Page>
  );
}
