import type { ProfileEntry, UserIds } from '@recado/contracts';
import type { VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { post, randomId } from '../../lib/api.ts';
import { counted, dateTime } from '../../lib/format.ts';
import { linkTo, type Params, parseRoute } from '../../lib/route.ts';
import { useAction } from '../../lib/use-action.ts';
import { useView } from '../../lib/use-view.ts';
import { Loaded, Outcome } from '../../parts/states.tsx';

const SOURCES = { user: 'The user said', tool: 'A tool returned', person: 'Written by a person' };
const REFRESH_MS = 1_000;

export function Profile({ ids, onEdit }: { ids: UserIds; onEdit(): void }): VNode {
  const view = useView('/api/profile', { ...ids }, { everyMs: REFRESH_MS });
  const action = useAction();
  const [correcting, setCorrecting] = useState<string>();
  useEffect(() => {
    setCorrecting(undefined);
    action.clear();
  }, [ids.app, ids.user]);

  /** `done` runs only if the edit was accepted, so that a refusal loses no typing. */
  const edit = (id: string, text: string | null, done?: () => void, whose: Params = ids): unknown =>
    action.run(async () => {
      await post('/api/profile', { app: whose.app, user: whose.user, id, text });
      onEdit();
      done?.();
    });

  // The ids are read from the URL: clicking Add may have just changed the user, and the props are not updated yet.
  const add = (text: string, form: HTMLFormElement): unknown =>
    edit(randomId(), text, () => form.reset(), parseRoute(location.hash).params);

  const current = (entry: ProfileEntry): VNode =>
    entry.id === correcting ? (
      <EntryForm
        key={entry.id}
        label="Correction"
        text={entry.text}
        onSave={(text) => edit(entry.id, text, () => setCorrecting(undefined))}
        onCancel={() => setCorrecting(undefined)}
      />
    ) : (
      <div key={entry.id} class="row spread">
        <Entry {...entry} ids={ids} />
        <div class="row">
          <button type="button" onClick={() => setCorrecting(entry.id)}>
            Correct
          </button>
          <button
            type="button"
            class="danger"
            onClick={() => confirm(`Delete "${entry.text}" for good?`) && edit(entry.id, null)}
          >
            Delete
          </button>
        </div>
      </div>
    );

  return (
    <section class="card stack" aria-label="Profile">
      <h2>
        Profile of <bdi>{ids.user}</bdi> in {ids.app}
      </h2>
      <Loaded view={view}>
        {({ entries }) => {
          const ended = entries.filter(({ until }) => until);
          return (
            <>
              {entries.length === ended.length && <p class="muted">It has no current entry.</p>}
              {entries.filter(({ until }) => !until).map(current)}
              {ended.length > 0 && (
                <details>
                  <summary class="muted">History: {counted(ended.length, 'change')}</summary>
                  {ended.map((entry) => (
                    <Entry key={entry.id + entry.since} {...entry} ids={ids} />
                  ))}
                </details>
              )}
            </>
          );
        }}
      </Loaded>
      <EntryForm label="New entry" onSave={add} />
      <Outcome of={action} />
    </section>
  );
}

type EntryProps = ProfileEntry & { ids: UserIds };

const Entry = ({ text, source, quote, sessionId, since, until, ids }: EntryProps): VNode => (
  <div>
    <p dir="auto">{text}</p>
    <p class="muted small">
      {SOURCES[source]} {quote && <q dir="auto">{quote}</q>} · {dateTime(since)}
      {until && ` to ${dateTime(until)}`}
      {sessionId && ' · '}
      {sessionId && <a href={linkTo('sessions/timeline', { ...ids, session: sessionId })}>{sessionId}</a>}
    </p>
  </div>
);

interface FormProps {
  label: string;
  text?: string;
  onSave(text: string, form: HTMLFormElement): void;
  onCancel?(): void;
}

function EntryForm({ label, text, onSave, onCancel }: FormProps): VNode {
  function save(event: SubmitEvent): void {
    event.preventDefault();
    const form = event.currentTarget as HTMLFormElement;
    onSave(String(new FormData(form).get('text')), form);
  }
  return (
    <form class="fields" onSubmit={save}>
      <label class="wide">
        {label}
        <input name="text" dir="auto" autocomplete="off" defaultValue={text} required />
      </label>
      <button type="submit">{onCancel ? 'Save' : 'Add'}</button>
      {onCancel && (
        <button type="button" onClick={onCancel}>
          Cancel
        </button>
      )}
    </form>
  );
}
