import type { SessionIds } from '@recado/contracts';
import type { VNode } from 'preact';
import { useEffect } from 'preact/hooks';
import { randomId } from '../../lib/api.ts';
import { linkTo, type PageProps } from '../../lib/route.ts';
import { useAction } from '../../lib/use-action.ts';
import { useView } from '../../lib/use-view.ts';
import { AppChoice } from '../../parts/app-choice.tsx';
import { Page } from '../../parts/page.tsx';
import { Loaded, Outcome } from '../../parts/states.tsx';
import { Controls } from '../session/controls.tsx';
import { PipelineProgress, Setbacks } from '../session/progress.tsx';
import { useSession } from '../session/use-session.ts';
import { Waterfall } from '../session/waterfall.tsx';
import { Conversation } from './conversation.tsx';

const LAST_CHAT = 'recado.chat';

/** Starts a new session, replacing the current entry in the browser's history. */
function open(ids: Omit<SessionIds, 'session'>): void {
  location.replace(linkTo('chat', { ...ids, session: `chat-${randomId()}` }));
}

export function ChatPage({ params: { app, user, session } }: PageProps): VNode {
  const apps = useView('/api/apps');
  const ids = app && user && session ? { app, user, session } : undefined;
  const firstApp = apps.data?.[0];

  useEffect(() => {
    const last = sessionStorage.getItem(LAST_CHAT);
    if (ids) sessionStorage.setItem(LAST_CHAT, linkTo('chat', ids));
    else if (last) location.replace(last);
    else if (firstApp) open({ app: firstApp, user: 'you' });
  }, [app, user, session, firstApp]);

  return (
    <Page
      title="Chat"
      about="Send a message, and watch each service work on it."
      actions={ids && <UserChoice ids={ids} apps={apps.data ?? [ids.app]} />}
    >
      {ids ? <Chat ids={ids} /> : <Loaded view={apps}>{() => null}</Loaded>}
    </Page>
  );
}

const UserChoice = ({ ids, apps }: { ids: SessionIds; apps: string[] }): VNode => (
  <>
    <AppChoice isInline apps={apps} chosen={ids.app} onChoose={(app) => open({ ...ids, app })} />
    <label class="inline">
      User
      <input
        key={ids.user}
        defaultValue={ids.user}
        size={10}
        maxLength={255}
        onChange={({ currentTarget }) => open({ ...ids, user: currentTarget.value || ids.user })}
      />
    </label>
    <button type="button" onClick={() => open(ids)}>
      New session
    </button>
  </>
);

function Chat({ ids }: { ids: SessionIds }): VNode {
  const session = useSession(ids);
  const { progress, turns, running } = session;
  const action = useAction();
  const latest = turns.at(-1);
  return (
    <div class="chat">
      <Conversation ids={ids} session={session} />
      <aside class="stack" aria-label="In the pipeline">
        <Loaded view={progress}>{(data) => <PipelineProgress progress={data} />}</Loaded>
        <Setbacks {...progress.data} />
        {latest && (latest.spans.length > 0 || running) && (
          <section class="card spans">
            <h2>The latest turn</h2>
            <Waterfall
              key={latest.id}
              ids={ids}
              turn={latest}
              isRunning={latest === running}
              isDelayed={Boolean(progress.data?.agent?.lastFailure)}
            />
          </section>
        )}
        <div class="row">
          <Controls ids={ids} session={session} action={action} />
          {latest && <a href={linkTo('sessions/timeline', ids)}>Open the timeline</a>}
        </div>
        <Outcome of={action} />
      </aside>
    </div>
  );
}
