import type { SessionIds, UserIds } from '@recado/contracts';
import type { VNode } from 'preact';
import { useRef, useState } from 'preact/hooks';
import { download, get, post } from '../../lib/api.ts';
import { go, type PageProps, submitted } from '../../lib/route.ts';
import { type Action, useAction } from '../../lib/use-action.ts';
import { useCounter } from '../../lib/use-counter.ts';
import { useView } from '../../lib/use-view.ts';
import { AppField } from '../../parts/app-field.tsx';
import { Page } from '../../parts/page.tsx';
import { Empty, Notice, Outcome } from '../../parts/states.tsx';
import { EraseDialog } from './erase-dialog.tsx';
import { Hits } from './hits.tsx';
import { Profile } from './profile.tsx';
import { inWords, isNothing, nothingOn } from './user-counts.ts';

const REFRESH_MS = 2_000;

export function MemoryPage({ params: { app, user, query } }: PageProps): VNode {
  const action = useAction();
  const form = useRef<HTMLFormElement>(null);
  const [toErase, setToErase] = useState<UserIds>();
  const [searches, searchAgain] = useCounter();

  function typedIds(): UserIds {
    const fields = new FormData(form.current ?? undefined);
    return { app: String(fields.get('app')), user: String(fields.get('user')) };
  }

  const withUser = (act: (ids: UserIds) => unknown) => (): unknown =>
    form.current?.reportValidity() && act(typedIds());

  /** The page turns to a user as soon as their field is left, so that it never shows one user and names another. */
  function follow(): void {
    go('memory', { ...typedIds(), query });
    action.clear();
  }

  function search(event: SubmitEvent): void {
    go('memory', submitted(event));
    action.clear();
    searchAgain();
  }

  const save = (ids: UserIds): unknown =>
    action.run(async () => {
      const held = await get('/api/user/counts', ids);
      if (isNothing(held)) throw new Error(`No file was saved. ${nothingOn(ids)}`);
      await download('/api/export', ids, `${ids.app}-${ids.user}.json`);
      return `Exported ${ids.user}, who has ${inWords(held)}.`;
    });

  const erase = (ids: UserIds): unknown =>
    action.run(async () => {
      const before = await get('/api/user/counts', ids);
      await post('/api/erase', ids);
      if (isNothing(before)) throw new Error(`There was nothing to erase. ${nothingOn(ids)}`);
      const after = await get('/api/user/counts', ids);
      go('memory', ids);
      searchAgain();
      const late = Object.values(after).includes(null)
        ? ' A service that is away erases its part when it is back.'
        : '';
      return `Erased ${inWords(before)} of ${ids.user}. Now held: ${inWords(after)}.${late}`;
    });

  const forget = (ids: SessionIds): unknown =>
    confirm(`Forget the session ${ids.session}, and what was learned from it alone? Its log stays.`) &&
    action.run(async () => {
      await post('/api/forget', ids);
      return `The session ${ids.session} is being forgotten.`;
    });

  return (
    <Page
      title="Memory"
      about="Read and correct a user's profile, and search their finished sessions as the agent does."
      actions={
        <>
          <button type="button" onClick={withUser(save)}>
            Export the user
          </button>
          <button type="button" class="danger" onClick={withUser(setToErase)}>
            Erase the user…
          </button>
        </>
      }
    >
      <form ref={form} class="card fields" onSubmit={search}>
        <AppField app={app} onChange={follow} />
        <label class="id">
          User
          <input key={user} name="user" defaultValue={user} required onChange={follow} />
        </label>
        <label class="wide">
          Question
          <input key={query} name="query" type="search" defaultValue={query} />
        </label>
        <button type="submit" class="primary">
          Search
        </button>
      </form>
      <Outcome of={action} />
      {app && user && (
        <User ids={{ app, user }} query={query} searches={searches} action={action} onForget={forget} />
      )}
      {!(app && user && query) && (
        <Empty icon="memory" title="Ask what a user might ask">
          Each hit shows the words that matched, and what made up its score.
        </Empty>
      )}
      {toErase && <EraseDialog ids={toErase} onErase={erase} onClose={() => setToErase(undefined)} />}
    </Page>
  );
}

interface UserProps {
  ids: UserIds;
  query?: string;
  searches: number;
  action: Action;
  onForget(ids: SessionIds): void;
}

/** A search may cost a call to the embedder, so it is repeated only when the count of archives changes. */
function User({ ids, query, searches, action, onForget }: UserProps): VNode {
  const held = useView('/api/user/counts', ids, { everyMs: REFRESH_MS, version: searches });
  const counts = held.data;
  return (
    <>
      {counts && !isNothing(counts) && (
        <Notice>
          Held on {ids.user}: {inWords(counts)}.
        </Notice>
      )}
      {counts && isNothing(counts) && !action.report && !action.error && (
        <Notice tone="warn">{nothingOn(ids)}</Notice>
      )}
      <Profile ids={ids} onEdit={action.clear} />
      {query && (counts || held.error) && (
        <Hits
          ids={ids}
          query={query}
          version={`${searches} ${counts?.archives}`}
          onForget={(session) => onForget({ ...ids, session })}
        />
      )}
    </>
  );
}
