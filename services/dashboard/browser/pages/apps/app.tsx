import type { VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { get, post } from '../../lib/api.ts';
import { inPercent } from '../../lib/format.ts';
import { useMe } from '../../lib/me.ts';
import { linkTo } from '../../lib/route.ts';
import { useAction } from '../../lib/use-action.ts';
import { useView } from '../../lib/use-view.ts';
import { Page } from '../../parts/page.tsx';
import { FloatingOutcome, Loaded, Notice } from '../../parts/states.tsx';
import { Tabs } from '../../parts/tabs.tsx';
import { DeleteDialog } from './delete-dialog.tsx';
import { type AppProps, type Details, Editor } from './editor.tsx';
import { Keys } from './keys.tsx';
import { Versions } from './versions.tsx';

export function OneApp({ app, show }: { app: string; show?: string }): VNode {
  const view = useView('/api/app', { app }, { everyMs: 10_000 });
  const [details, setDetails] = useState<Details>();
  const [isDeleting, setDeleting] = useState(false);
  const { role } = useMe();
  useEffect(() => setDetails(view.data), [view.data]);

  async function reload(): Promise<Details> {
    // A poll that is under way may be from before the change, and a refresh drops it.
    view.refresh();
    const now = await get('/api/app', { app });
    setDetails(now);
    return now;
  }

  return (
    <Page
      title={app}
      about={
        <>
          <a href={linkTo('apps')}>All apps</a>
          {details && ` · Template ${details.template} · Version ${details.version}`}
        </>
      }
      actions={
        role === 'admin' &&
        details && (
          <button type="button" class="danger" onClick={() => setDeleting(true)}>
            Delete the app
          </button>
        )
      }
    >
      <Loaded view={{ ...view, data: details }}>
        {(details) => <Sections details={details} reload={reload} show={show} />}
      </Loaded>
      {isDeleting && <DeleteDialog app={app} onClose={() => setDeleting(false)} />}
    </Page>
  );
}

function Sections({ details, reload, show }: AppProps & { show?: string }): VNode {
  const { name: app, version: live, trial, problem } = details;
  const action = useAction();
  const isAdmin = useMe().role === 'admin';
  const tabs: [string | undefined, string][] = [
    [undefined, 'Settings'],
    ['versions', 'Versions'],
  ];
  if (isAdmin) tabs.push(['keys', 'Keys']);
  const [chosen] = tabs.find(([tab]) => tab === show) ?? [];
  useEffect(() => action.clear(), [chosen, details.versions[0]?.version]);

  const publish = (version: number): unknown =>
    action.run(async () => {
      await post('/api/app/publish', { app, version }).finally(reload);
      return `Version ${version} is live for all users.`;
    });

  return (
    <>
      {problem && <Notice tone="bad">{problem}</Notice>}
      {trial && (
        <section class="card row spread" aria-label="Trial">
          <p>
            <strong>
              Version {trial.version} is on trial with {inPercent(trial.share)}% of the users.
            </strong>{' '}
            The others get version {live}. <a href={linkTo('reports', { app })}>Compare them in Reports</a>
          </p>
          <div class="row">
            <button type="button" onClick={() => publish(live)}>
              End the trial
            </button>
            <button type="button" class="primary" onClick={() => publish(trial.version)}>
              Publish to all users
            </button>
          </div>
        </section>
      )}
      <div class="row">
        <Tabs
          label="What to show"
          options={tabs}
          chosen={chosen}
          linkOf={(show) => linkTo('apps', { app, show })}
        />
      </div>
      {/* The editor stays in the page, so that a look at the versions loses no unsaved change. */}
      <div class="stack app-editor" hidden={chosen !== undefined}>
        <Editor details={details} reload={reload} />
      </div>
      {chosen === 'versions' && <Versions details={details} onPublish={publish} />}
      {chosen === 'keys' && <Keys details={details} reload={reload} />}
      <FloatingOutcome of={action} />
    </>
  );
}
