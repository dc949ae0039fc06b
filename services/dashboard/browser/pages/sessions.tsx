import type { VNode } from 'preact';
import type { Views } from '../../src/views/index.ts';
import { dayRange, number } from '../lib/format.ts';
import { go, linkTo, type PageProps, submitted } from '../lib/route.ts';
import { useView } from '../lib/use-view.ts';
import { channelInWords, outcomeInWords, userInWords } from '../lib/words.ts';
import { Finder } from '../parts/finder.tsx';
import { ForRole } from '../parts/for-role.tsx';
import { Page } from '../parts/page.tsx';
import { CursorPager } from '../parts/pager.tsx';
import { Badge, Empty, Loaded } from '../parts/states.tsx';
import { type Columns, Table } from '../parts/table.tsx';
import { Tabs } from '../parts/tabs.tsx';
import { Ago } from '../parts/times.tsx';
import { sessionsInWords } from './reports/words.ts';

const COLUMNS: Columns = [
  ['Session', 'wide'],
  ['User'],
  ['App'],
  ['State'],
  ['Events', 'numeric'],
  ['Active', 'numeric'],
];

type Session = Views['/api/sessions']['sessions'][number];

const FILTERS: [string | undefined, string][] = [
  [undefined, 'All'],
  ['inTurn', 'In a turn'],
  ['handedOff', 'Handed off'],
];

export const SessionsPage = ({ params }: PageProps): VNode =>
  params.figure ? <CountedSessions params={params} /> : <AllSessions params={params} />;

function AllSessions({ params: { text, only, cursor } }: PageProps): VNode {
  const view = useView('/api/sessions', { text, only, cursor }, { everyMs: 3_000 });
  return (
    <Page
      title="Sessions"
      about={
        <>
          Of all your apps and their users, the most recently active first.{' '}
          <ForRole least="admin">
            <a href={linkTo('unanswered')}>Find them by outcome, error and time</a>
          </ForRole>
        </>
      }
    >
      <div class="row spread">
        <Finder
          text={text}
          label="Part of a session, user or app"
          onSubmit={(event) => go('sessions', { ...submitted(event), only })}
        />
        <Tabs
          label="State"
          options={FILTERS}
          chosen={only}
          linkOf={(only) => linkTo('sessions', { text, only })}
        />
      </div>
      <Loaded view={view}>
        {({ sessions, next }) => (
          <>
            {sessions.length > 0 ? (
              <SessionTable sessions={sessions} />
            ) : (
              <None isFiltered={Boolean(text ?? only)} />
            )}
            <CursorPager page="sessions" place={{ text, only, cursor }} next={next} />
          </>
        )}
      </Loaded>
    </Page>
  );
}

/** The sessions behind one figure of the Reports page. */
function CountedSessions({ params: { cursor, ...filter } }: PageProps): VNode {
  const view = useView('/api/report/sessions', { ...filter, cursor });
  const { app, channel, version, from = '', to } = filter;
  const scope = [app, channel && channelInWords(channel), version && `version ${version}`];
  return (
    <Page
      title={sessionsInWords(filter)}
      about={view.data && [...scope, dayRange(from, to)].filter(Boolean).join(' · ')}
      actions={<a href={linkTo('reports', { app, from, to, channel, version })}>Open the report</a>}
    >
      <p class="muted">
        Each session is listed once, however often it was counted, with its state as it is now. One that was
        erased, deleted or has expired still counts in the report, and is not listed.
      </p>
      <Loaded view={view}>
        {({ sessions, next }) => (
          <>
            {sessions.length > 0 ? (
              <SessionTable sessions={sessions} />
            ) : (
              <Empty icon="sessions" title="No such session is stored">
                Whatever the report counts here was in sessions that are gone.
              </Empty>
            )}
            <CursorPager page="sessions" place={{ ...filter, cursor }} next={next} />
          </>
        )}
      </Loaded>
    </Page>
  );
}

const None = ({ isFiltered }: { isFiltered: boolean }): VNode => (
  <Empty icon="sessions" title={isFiltered ? 'No session matches' : 'No sessions yet'}>
    A session appears when the agent takes up its first message.{' '}
    <ForRole least="admin">
      <a href={linkTo('chat')}>Send one in the chat.</a>
    </ForRole>
  </Empty>
);

const SessionTable = ({ sessions }: Pick<Views['/api/sessions'], 'sessions'>): VNode => (
  <Table class="sessions" columns={COLUMNS}>
    {sessions.map((standing) => {
      const { app, user, session, opening, handoffReason } = standing;
      const href = linkTo('sessions/timeline', { app, user, session });
      return (
        <tr key={href}>
          <td class="wide">
            <p class="clipped" title={session}>
              <a href={href}>{session}</a>
            </p>
            {handoffReason && (
              <p class="warn clipped" title={handoffReason}>
                Hand-off: {handoffReason}
              </p>
            )}
            <p class="muted clipped">{opening}</p>
          </td>
          <td title={user}>{userInWords(user)}</td>
          <td>{app}</td>
          <td>
            <State {...standing} />
          </td>
          <td class="numeric optional">{number(standing.lastSeq)}</td>
          <td class="numeric muted">
            <Ago at={standing.updatedAt} />
          </td>
        </tr>
      );
    })}
  </Table>
);

function State({ answering, inTurn, handedOff, lastSeq, archivedSeq }: Session): VNode {
  if (answering?.undelivered) return <Badge tone="bad">Not delivered</Badge>;
  if (inTurn) return <Badge tone="busy">In a turn</Badge>;
  if (answering?.pending) return <Badge tone="warn">Waiting</Badge>;
  if (handedOff) return <Badge tone="warn">Handed off</Badge>;
  if (!answering) return <Badge>Unknown</Badge>;
  const { outcome } = answering;
  if (!outcome) return <Badge>{lastSeq > 0 && archivedSeq === lastSeq ? 'Finished' : 'Open'}</Badge>;
  const [label, tone] = outcomeInWords(outcome.status, outcome.error?.code);
  return <Badge tone={tone}>{label}</Badge>;
}
