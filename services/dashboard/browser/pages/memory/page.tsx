import type { SessionIds, UserIds } from '@recado/contracts';
import type { VNode } from 'preact';
import { useRef, useState } from 'preact/hooks';
import { download, get, post } from '../../lib/api.ts';
import { go, type PageProps, submitted } from '../../lib/route.ts';
import { useAction } from '../../lib/use-action.ts';
import { useView } from '../../lib/use-view.ts';
import { Page } from '../../parts/page.tsx';
import { Empty, Notice, Outcome } from '../../parts/states.tsx';
import { EraseDialog } from './erase-dialog.tsx';
import { Hits } from './hits.tsx';
import { Profile } from './profile.tsx';
import { inWords, isNothing, nothingOn } from './user-counts.ts';

export function MemoryPage({ params: { app, user, query } }: PageProps): VNode {
  const apps = useView('/api/apps').data ?? [];
  const action = useAction();
  const form = useRef<HTMLFormElement>(null);
  const [toErase, setToErase] = useState<UserIds>();
  const [searches, setSearches] = useState(0);

  /** Acts on the user in the form, whether or not anything was searched for. */
  const withUser = (act: (ids: UserIds) => unknown) => (): void => {
    if (!form.current?.reportValidity()) return;
    const fields = new FormData(form.current);
    act({ app: String(fields.get('app')), user: String(fields.get('user')) });
  };

  function search(event: SubmitEvent): void {
    go('memory', submitted(event));
    action.clear();
    setSearches((count) => count + 1);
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
      setSearches((count) => count + 1);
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
        <label class="id">
          App
          <input key={app ?? apps[0]} name="app" list="apps" defaultValue={app ?? apps[0]} required />
        </label>
        <datalist id="apps">
          {apps.map((name) => (
            <option key={name} value={name} />
          ))}
        </datalist>
        <label class="id">
          User
          <input key={user} name="user" defaultValue={user} required />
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
      {app && user && !action.report && !action.error && <Held ids={{ app, user }} version={searches} />}
      {app && user && <Profile key={`${app}/${user}`} ids={{ app, user }} />}
      {app && user && query ? (
        <Hits
          ids={{ app, user }}
          query={query}
          version={searches}
          onForget={(session) => forget({ app, user, session })}
        />
      ) : (
        <Empty icon="memory" title="Ask what a user might ask">
          Each hit shows the words that matched, and what made up its score.
        </Empty>
      )}
      {toErase && <EraseDialog ids={toErase} onErase={erase} onClose={() => setToErase(undefined)} />}
    </Page>
  );
}

function Held({ ids, version }: { ids: UserIds; version: number }): VNode | null {
  const { data } = useView('/api/user/counts', ids, { version });
  if (!data) return null;
  return isNothing(data) ? (
    <Notice tone="warn">{nothingOn(ids)}</Notice>
  ) : (
    <Notice>
      Held on {ids.user}: {inWords(data)}.
    </Notice>
  );
}
