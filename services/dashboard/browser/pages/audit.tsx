import type { AuditEntry } from '@recado/contracts';
import type { VNode } from 'preact';
import { dateTime } from '../lib/format.ts';
import { go, linkTo, type PageProps, type Params, submitted } from '../lib/route.ts';
import { useView } from '../lib/use-view.ts';
import { Suggestions } from '../parts/fields.tsx';
import { Page } from '../parts/page.tsx';
import { CursorPager } from '../parts/pager.tsx';
import { Empty, Loaded } from '../parts/states.tsx';
import { Table } from '../parts/table.tsx';

export function AuditPage({ params: { app, user, staffId, action, cursor } }: PageProps): VNode {
  const filter = { app, user, staffId, action };
  const view = useView('/api/audit', { ...filter, before: cursor });
  const apps = useView('/api/apps').data ?? [];
  const staff = useView('/api/staff').data ?? [];

  function find(event: SubmitEvent): void {
    go('audit', submitted(event));
    view.refresh();
  }

  return (
    <Page
      title="Audit"
      about="Who viewed, exported, erased, replied, approved or changed what. The newest is first."
    >
      <form key={linkTo('', filter)} class="card fields filters" onSubmit={find}>
        <Field label="App" name="app" value={app} options={apps} />
        <Field label="User" name="user" value={user} />
        <Field label="Staff id" name="staffId" value={staffId} options={staff.map(({ id }) => id)} />
        <Field label="Action" name="action" value={action} options={COMMON_ACTIONS} />
        <button type="submit" class="primary">
          Find
        </button>
      </form>
      <Loaded view={view}>
        {({ entries, next }) => (
          <>
            {entries.length > 0 ? (
              <EntryTable entries={entries} filter={filter} />
            ) : (
              <Empty icon="audit" title="No entry matches">
                Ids are compared exactly. A user who was erased is still found by their id.
              </Empty>
            )}
            <CursorPager page="audit" place={{ ...filter, cursor }} next={next} />
          </>
        )}
      </Loaded>
    </Page>
  );
}

const COMMON_ACTIONS = [
  'session.viewed',
  'reply.sent',
  'approval.approved',
  'approval.refused',
  'user.exported',
  'user.erased',
  'staff.signed_in',
];

interface FieldProps {
  label: string;
  name: string;
  value?: string;
  options?: string[];
}

const Field = ({ label, name, value, options = [] }: FieldProps): VNode => (
  <label>
    {label}
    <input name={name} defaultValue={value} list={`${name}-options`} maxLength={255} autocomplete="off" />
    <Suggestions id={`${name}-options`} values={options} />
  </label>
);

const EntryTable = ({ entries, filter }: { entries: AuditEntry[]; filter: Params }): VNode => (
  <Table class="audit" columns={[['Who'], ['Action'], ['On', 'wide'], ['When', 'numeric']]}>
    {entries.map(({ at, by, staffId, action, app, userId: user, sessionId, target }, index) => (
      <tr key={index}>
        <td>{staffId ? <a href={linkTo('audit', { ...filter, staffId })}>{by}</a> : by}</td>
        <td>{action}</td>
        <td class={app || target ? 'wide' : 'optional'}>
          {user && (
            <a href={linkTo('audit', { ...filter, app, user })}>
              <bdi>{user}</bdi>
            </a>
          )}{' '}
          <span class="muted">{[app, sessionId, target].filter(Boolean).join(' · ')}</span>
        </td>
        <td class="numeric muted">{dateTime(at)}</td>
      </tr>
    ))}
  </Table>
);
