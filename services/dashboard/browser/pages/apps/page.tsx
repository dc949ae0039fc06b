import type { ListedApp } from '@recado/contracts';
import type { VNode } from 'preact';
import { counted, inPercent } from '../../lib/format.ts';
import { useMe } from '../../lib/me.ts';
import { go, linkTo, type PageProps, type Params, submitted } from '../../lib/route.ts';
import { useView } from '../../lib/use-view.ts';
import { Finder } from '../../parts/finder.tsx';
import { Page } from '../../parts/page.tsx';
import { OffsetPager } from '../../parts/pager.tsx';
import { Badge, Empty, Loaded } from '../../parts/states.tsx';
import { Table } from '../../parts/table.tsx';
import { OneApp } from './app.tsx';

export const AppsPage = ({ params: { app, show, text, offset } }: PageProps): VNode =>
  app ? <OneApp key={app} app={app} show={show} /> : <AppList text={text} offset={offset} />;

function AppList({ text, offset }: Params): VNode {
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
              {apps.length > 0 && <AppTable apps={apps} />}
              <OffsetPager page="apps" place={{ text, offset }} {...paging} />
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

const AppTable = ({ apps }: { apps: ListedApp[] }): VNode => (
  <Table columns={[['App', 'wide'], ['Template'], ['Version']]}>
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
  </Table>
);
