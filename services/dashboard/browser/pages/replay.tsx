import type { ServiceName } from '@recado/contracts';
import type { VNode } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';
import { post } from '../lib/api.ts';
import { counted, dateTime, number } from '../lib/format.ts';
import { linkTo, type Params, submitted } from '../lib/route.ts';
import { useAction } from '../lib/use-action.ts';
import { AppField } from '../parts/app-field.tsx';
import { Select } from '../parts/fields.tsx';
import { Page } from '../parts/page.tsx';
import { Outcome } from '../parts/states.tsx';

const RECEIVERS: Record<ServiceName, string> = {
  memory: 'Restores archives and the keyword index.',
  embedding: 'Restores passages and their vectors.',
  agent: 'Restores messages that it has lost. Work with an outcome calls no model.',
  ingest: 'Restores outcomes that it has lost. No reply is sent twice.',
  reports: 'Restores counts that it has lost. Nothing is counted twice.',
};

const SCOPES = { all: 'All that are kept', since: 'Since a time', session: 'One session' };

interface Filter {
  service?: string;
  since?: string;
  session?: string;
  app?: string;
  user?: string;
  all?: true;
}

interface Plan {
  filter: Filter;
  total: number;
  /** Missing until the replay starts. */
  sent?: number;
}

function toFilter({ service, since, session, app, user }: Params): Filter {
  if (since) return { service, since: new Date(since).toISOString() };
  if (user) return { service, session, app, user };
  return session ? { service, session } : { service, all: true };
}

function inWords({ service, since, session, app, user }: Filter): string {
  const whose = user ? ` of ${user} in ${app}` : '';
  const scope = since
    ? `the records since ${dateTime(since)}`
    : session && `the records of the session ${session}${whose}`;
  return `To ${service}: ${scope ?? 'all records that are kept'}`;
}

const replay = (body: object): Promise<{ count: number; next?: string }> => post('/v1/admin/replay', body);

export function ReplayPage(): VNode {
  const action = useAction();
  const [plan, setPlan] = useState<Plan>();
  const stopped = useRef(false);
  const stop = (): void => {
    stopped.current = true;
  };
  useEffect(() => stop, []);

  // Counts the form's changes, so that the result of a dry run started before the last change is ignored.
  const changes = useRef(0);
  function forget(): void {
    changes.current++;
    action.clear();
    setPlan(undefined);
  }

  function dryRun(event: SubmitEvent): void {
    const filter = toFilter(submitted(event));
    const asked = changes.current;
    action.run(async () => {
      const { count } = await replay({ ...filter, dryRun: true });
      if (asked === changes.current) setPlan({ filter, total: count });
    });
  }

  const start = ({ filter, total }: Plan): unknown =>
    action.run(async () => {
      stopped.current = false;
      let sent = 0;
      let cursor = undefined as string | undefined;
      setPlan({ filter, total, sent });
      do {
        const { count, next } = await replay({ ...filter, cursor });
        [sent, cursor] = [sent + count, next];
        setPlan({ filter, total: Math.max(total, sent), sent });
      } while (cursor && !stopped.current);
      return `${cursor ? 'Stopped after' : 'Replayed'} ${counted(sent, 'record')}.`;
    });

  return (
    <Page
      title="Replay"
      about="Send a service the stored records of its work again. It ignores those that it still has. With an empty database, it asks for them by itself."
    >
      <form class="card stack" onSubmit={dryRun} onInput={forget}>
        <Choices disabled={action.busy && plan?.sent !== undefined} isCounting={action.busy} />
      </form>
      {plan && (
        <section class="card stack" aria-label="Dry run and progress">
          <h2>{inWords(plan.filter)}</h2>
          <div class="row spread">
            <p role="status">
              <span class="figure">{number(plan.sent ?? plan.total)}</span>{' '}
              {plan.sent === undefined
                ? 'would be sent. Nothing has changed yet.'
                : `of ${number(plan.total)} sent`}
            </p>
            {plan.sent === undefined && plan.total > 0 && (
              <button type="button" class="primary" onClick={() => start(plan)}>
                Replay {counted(plan.total, 'record')}
              </button>
            )}
            {plan.sent !== undefined && action.busy && (
              <button type="button" onClick={stop}>
                Stop
              </button>
            )}
            {action.report && <a href={linkTo('')}>Watch the backlog drain</a>}
          </div>
          {plan.sent !== undefined && (
            <progress max={plan.total} value={plan.sent} aria-label="Records sent" />
          )}
        </section>
      )}
      <Outcome of={action} />
    </Page>
  );
}

function Choices({ disabled, isCounting }: { disabled: boolean; isCounting: boolean }): VNode {
  const [scope, setScope] = useState('all');
  return (
    <>
      <fieldset class="choices" disabled={disabled}>
        <legend>To which service</legend>
        {Object.entries(RECEIVERS).map(([service, effect], index) => (
          <label key={service} class="choice">
            <input type="radio" name="service" value={service} defaultChecked={index === 0} />
            <strong>{service}</strong>
            <span class="muted small">{effect}</span>
          </label>
        ))}
      </fieldset>
      <fieldset class="fields" disabled={disabled}>
        <Select label="Which records" options={Object.entries(SCOPES)} chosen={scope} onChoose={setScope} />
        {scope === 'since' && (
          <label>
            From, in your time zone
            <input name="since" type="datetime-local" max="9999-12-31T23:59" required />
          </label>
        )}
        {scope === 'session' && <SessionFields />}
        <button type="submit" aria-disabled={isCounting}>
          Dry run
        </button>
      </fieldset>
    </>
  );
}

const SessionFields = (): VNode => (
  <>
    <label>
      Session id
      <input name="session" required />
    </label>
    <label>
      User
      <input name="user" placeholder="If several have that id" />
    </label>
    <AppField label="Their app" />
  </>
);
