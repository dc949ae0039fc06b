import type { VNode } from 'preact';
import type { FoundJob } from '../../src/views/index.ts';
import { urlOf } from '../lib/api.ts';
import { go, linkTo, type PageProps, submitted } from '../lib/route.ts';
import { useView } from '../lib/use-view.ts';
import { errorInWords, type Tone } from '../lib/words.ts';
import { Finder } from '../parts/finder.tsx';
import { Page } from '../parts/page.tsx';
import { Badge, Empty, Loaded } from '../parts/states.tsx';
import { Table } from '../parts/table.tsx';

const TONES: Partial<Record<FoundJob['state'], Tone>> = { failed: 'bad', delayed: 'warn', active: 'busy' };

export function JobsPage({ params: { text, app, user, session } }: PageProps): VNode {
  const view = useView('/api/jobs', { text, app, user, session }, { everyMs: 5_000 });
  return (
    <Page title="Jobs" about="Of every queue, those in trouble first. Each opens in Bull Board.">
      <div class="row">
        <Finder
          text={text}
          label="Part of a user, session or message"
          onSubmit={(event) => go('jobs', submitted(event))}
        />
        {session && (
          <p class="muted">
            Only those of the session{' '}
            <a href={linkTo('sessions/timeline', { app, user, session })}>{session}</a> of {user} in {app}.
          </p>
        )}
      </div>
      <Loaded view={view}>
        {({ jobs, isPartial }) => (
          <>
            {jobs.length > 0 ? (
              <Table class="jobs" columns={[['Job', 'wide'], ['Queue'], ['State']]}>
                {jobs.map(JobRow)}
              </Table>
            ) : (
              <Empty icon="queues" title="No job matches">
                A message has a job once those before it in its session are done.
              </Empty>
            )}
            {isPartial && <p class="muted">There are more jobs than were searched or shown.</p>}
          </>
        )}
      </Loaded>
    </Page>
  );
}

const JobRow = ({ queue, id, title, state, error }: FoundJob): VNode => (
  <tr key={queue + id}>
    <td class="wide">
      <a href={urlOf(`/queues/queue/${queue}/${id}?status=${state}`)}>{title}</a>
      {error && <p class="bad small">{errorInWords(error)}</p>}
    </td>
    <td>{queue}</td>
    <td>
      <Badge tone={TONES[state]}>{state}</Badge>
    </td>
  </tr>
);
