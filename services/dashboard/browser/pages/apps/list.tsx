import type { ListedApp } from '@recado/contracts';
import type { VNode } from 'preact';
import { counted } from '../../lib/format.ts';
import { useMe } from '../../lib/me.ts';
import { go, linkTo, type Params, submitted } from '../../lib/route.ts';
import { useView } from '../../lib/use-view.ts';
import { Finder } from '../../parts/finder.tsx';
import { Page } from '../../parts/page.tsx';
import { Pager } from '../../parts/pager.tsx';
import { Badge, Empty, Loaded } from '../../parts/states.tsx';
import { inPercent } from './editor.tsx';

export function AppList({ text, offset }: Params): VNode {
  const view = useView('/api/stored-apps', { text, offset }, { everyMs: 5_000 });
  const { role } = useMe();
  return (
    <Page
      title="Apps"
      about="The apps that were made from templates. Those with a problem are first."
      actions={
        role === 'admin' &&
        view.data?.hasTemplates && (
          <button type="button" class="primary" onClick={() => go('apps/new')}>
            New app
          </button>
        )
      }
    >
      <Loaded view={view}>
        {({ apps, hasTemplates, ...paging }) => {
          if (paging.total === 0 && !text) return hasTemplates ? <NoApps /> : <NoTemplates />;
          return (
            <>
              <div class="row spread">
                <Finder
                  text={text}
                  label="Part of a name or a template"
                  onSubmit={(event) => go('apps', submitted(event))}
                />
                <p class="muted">{counted(paging.total, 'app')}</p>
              </div>
              {apps.length > 0 && <Table apps={apps} />}
              <Pager page="apps" place={{ text, offset }} {...paging} />
            </>
          );
        }}
      </Loaded>
    </Page>
  );
}

export const NoTemplates = (): VNode => (
  <Empty icon="apps" title="The config has no templates">
    Once it has one, apps can be added and changed here while Recado runs.
  </Empty>
);

const NoApps = (): VNode => (
  <Empty icon="apps" title="No app is here yet">
    An admin adds one from a template. An app of the config is changed in the config.
  </Empty>
);

const Table = ({ apps }: { apps: ListedApp[] }): VNode => (
  <table class="card">
    <thead>
      <tr>
        <th class="wide">App</th>
        <th>Template</th>
        <th>Version</th>
      </tr>
    </thead>
    <tbody>
      {apps.map(({ name, template, version, trial, problem }) => (
        <tr key={name}>
          <td class="wide">
            <a href={linkTo('apps', { app: name })}>
              <bdi>{name}</bdi>
            </a>
            {problem && <p class="bad small">{problem}</p>}
          </td>
          <td class="muted">{template}</td>
          <td>
            <span class="row">
              {version}
              {trial && <Badge tone="warn">{`${trial.version} on trial, ${inPercent(trial.share)}%`}</Badge>}
            </span>
          </td>
        </tr>
      ))}
    </tbody>
  </table>
);
