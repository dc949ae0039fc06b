import type { Standing } from '@recado/contracts';
import type { VNode } from 'preact';
import type { Views } from '../../src/views/index.ts';
import { ago, dateTime, number } from '../lib/format.ts';
import { go, linkTo, type PageProps, submitted } from '../lib/route.ts';
import { useView } from '../lib/use-view.ts';
import { Finder } from '../parts/finder.tsx';
import { Page } from '../parts/page.tsx';
import { Badge, Empty, Loaded } from '../parts/states.tsx';

const FILTERS = [
  { only: undefined, label: 'All' },
  { only: 'inTurn', label: 'In a turn' },
  { only: 'handedOff', label: 'Handed off' },
];

export function SessionsPage({ params: { text, only, cursor } }: PageProps): VNode {
  const view = useView('/api/sessions', { text, only, cursor }, { everyMs: 3_000 });
  return (
    <Page title="Sessions" about="Of every app and user, the most recently active first.">
      <div class="row spread">
        <Finder
          text={text}
          label="Part of a session, user or app"
          onSubmit={(event) => go('sessions', { ...submitted(event), only })}
        />
        <div class="tabs">
          {FILTERS.map((filter) => (
            <a
              key={filter.label}
              href={linkTo('sessions', { text, only: filter.only })}
              aria-current={filter.only === only}
            >
              {filter.label}
            </a>
          ))}
        </div>
      </div>
      <Loaded view={view}>
        {({ sessions, next }) => (
          <>
            {sessions.length > 0 ? (
              <Table sessions={sessions} />
            ) : (
              <None isFiltered={Boolean(text ?? only)} />
            )}
            <div class="row spread">
              <span>{cursor && <a href={linkTo('sessions', { text, only })}>Back to the newest</a>}</span>
              {next && <a href={linkTo('sessions', { text, only, cursor: next })}>Older sessions</a>}
            </div>
          </>
        )}
      </Loaded>
    </Page>
  );
}

const None = ({ isFiltered }: { isFiltered: boolean }): VNode => (
  <Empty icon="sessions" title={isFiltered ? 'No session matches' : 'No sessions yet'}>
    A session appears when the agent takes up its first message.{' '}
    <a href={linkTo('chat')}>Send one in the chat.</a>
  </Empty>
);

const Table = ({ sessions }: Pick<Views['/api/sessions'], 'sessions'>): VNode => (
  <table class="card">
    <thead>
      <tr>
        <th class="wide">Session</th>
        <th>User</th>
        <th>App</th>
        <th>State</th>
        <th class="numeric">Events</th>
        <th class="numeric">Active</th>
      </tr>
    </thead>
    <tbody>
      {sessions.map(({ app, user, session, opening, ...standing }) => {
        const href = linkTo('sessions/timeline', { app, user, session });
        return (
          <tr key={href}>
            <td class="wide">
              <a href={href}>{session}</a>
              <p class="muted clipped">{opening}</p>
            </td>
            <td>{user}</td>
            <td>{app}</td>
            <td>
              <State {...standing} />
            </td>
            <td class="numeric optional">{number(standing.lastSeq)}</td>
            <td class="numeric muted" title={dateTime(standing.updatedAt)}>
              {ago(standing.updatedAt)}
            </td>
          </tr>
        );
      })}
    </tbody>
  </table>
);

function State({
  inTurn,
  handedOff,
  lastSeq,
  archivedSeq,
}: Omit<Standing, 'app' | 'user' | 'session'>): VNode {
  if (inTurn) return <Badge tone="busy">In a turn</Badge>;
  if (handedOff) return <Badge tone="warn">Handed off</Badge>;
  return lastSeq > 0 && archivedSeq === lastSeq ? <Badge>Finished</Badge> : <Badge tone="good">Open</Badge>;
}
