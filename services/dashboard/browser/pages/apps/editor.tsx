import type { VNode } from 'preact';
import { useRef, useState } from 'preact/hooks';
import type { Views } from '../../../src/views/index.ts';
import { post } from '../../lib/api.ts';
import { inPercent } from '../../lib/format.ts';
import { useMe } from '../../lib/me.ts';
import { useAction } from '../../lib/use-action.ts';
import { Select } from '../../parts/fields.tsx';
import { Notice } from '../../parts/states.tsx';
import { Difference, type ShownVersion } from './difference.tsx';
import { asShown } from './schema.ts';
import { RefusalNotice, SettingsFields } from './settings-form.tsx';
import { TryResults } from './try-results.tsx';
import { type Draft, useDraft } from './use-draft.ts';
import { useTry } from './use-try.ts';

export type Details = Views['/api/app'];

export interface AppProps {
  details: Details;
  /** Resolves once the page has the app as it is now. */
  reload(): Promise<Details>;
}

/** A change starts from the trial, or else from the live version. */
const baseOf = ({ versions, trial, version }: Details): ShownVersion =>
  versions.find((one) => one.version === (trial?.version ?? version)) as ShownVersion;

const savedInWords = ({ trial, version }: Details): string =>
  trial
    ? `Version ${trial.version} is live for ${inPercent(trial.share)}% of the users.`
    : `Version ${version} is live for all users.`;

export function Editor({ details, reload }: AppProps): VNode {
  const { name: app, templates, trial } = details;
  const draft = useDraft(app, baseOf(details));
  const { start, template } = draft;
  const form = templates.find(({ name }) => name === template);
  const settings = form && asShown(form, draft.settings);
  const element = useRef<HTMLFormElement>(null);
  const saving = useAction();
  const trying = useTry(app);
  const hasConflict = !saving.busy && baseOf(details).version !== start.version;
  const refusal = hasConflict ? undefined : (saving.error ?? trying.refusal);
  const { role } = useMe();

  function save(event: SubmitEvent): void {
    event.preventDefault();
    const share = Number(new FormData(event.currentTarget as HTMLFormElement).get('percent') ?? 100) / 100;
    trying.clear();
    saving.run(async () => {
      const change = { app, template, settings, share, basedOn: start.version };
      await post('/api/app/save', change).catch(async (error) => {
        await reload();
        throw error;
      });
      const now = await reload();
      draft.discard(baseOf(now));
      return savedInWords(now);
    });
  }

  function tryOut(): void {
    saving.clear();
    if (element.current?.reportValidity()) trying.start({ template, settings });
  }

  return (
    <>
      <form ref={element} class="card stack" aria-label="Settings" onSubmit={save}>
        {role === 'admin' && (templates.length > 1 || !form) && (
          <Select
            label="Template"
            options={templates.map(({ name }) => name)}
            chosen={template}
            onChoose={(name) => draft.edit({ template: name })}
          />
        )}
        {template !== start.template && (
          <Notice tone="warn">Another template keeps none of the secrets.</Notice>
        )}
        {form ? (
          <SettingsFields
            key={`${draft.resets} ${template}`}
            {...{ form, refusal, settings: draft.settings }}
            secrets={template === start.template ? start.secrets : []}
            onChange={(settings) => {
              draft.edit({ settings });
              if (saving.report) saving.clear();
            }}
          />
        ) : (
          <Notice tone="warn">The config no longer has this template. An admin can choose another.</Notice>
        )}
        {hasConflict && <Conflict details={details} draft={draft} onSettled={saving.clear} />}
        <footer class="stack">
          {hasConflict && (
            <Notice tone="warn">Before you save, see the newer changes at the end of the form.</Notice>
          )}
          <RefusalNotice form={form} refusal={refusal} />
          {saving.report === savedInWords(details) && <Notice tone="good">{saving.report}</Notice>}
          <div class="row">
            <Audience key={trial?.share} share={trial?.share} />
            {draft.isChanged && (
              <button type="button" onClick={() => draft.discard(baseOf(details))}>
                Discard
              </button>
            )}
            <button type="button" disabled={!form || trying.isRunning} onClick={tryOut}>
              Try
            </button>
            <button type="submit" class="primary" disabled={!form || saving.busy || hasConflict}>
              Save
            </button>
          </div>
        </footer>
      </form>
      {trying.run && !trying.refusal && (
        <TryResults
          app={app}
          trying={trying}
          run={trying.run}
          isOutdated={JSON.stringify(trying.run.tried) !== JSON.stringify({ template, settings })}
        />
      )}
    </>
  );
}

/** While a trial runs, a save stays a trial unless the editor says otherwise. */
function Audience({ share }: { share?: number }): VNode {
  const [isTrial, setTrial] = useState(share !== undefined);
  const [percent] = useState(inPercent(share ?? 0.1));
  return (
    <div class="row audience">
      <select
        aria-label="Who gets it"
        value={isTrial ? 'some' : 'all'}
        onChange={({ currentTarget }) => setTrial(currentTarget.value === 'some')}
      >
        <option value="all">For all users</option>
        <option value="some">For a share of the users</option>
      </select>
      {isTrial && (
        <label class="inline">
          <input
            name="percent"
            type="number"
            aria-label="Percent of the users"
            {...{ min: 0, max: 100, step: 'any', required: true }}
            defaultValue={percent}
          />
          %
        </label>
      )}
    </div>
  );
}

type ConflictProps = { details: Details; draft: Draft; onSettled(): void };

/** Shows what someone else saved while the form was being edited. */
function Conflict({ details, draft, onSettled }: ConflictProps): VNode {
  const latest = baseOf(details);
  const { start } = draft;
  const between = details.versions.filter(
    ({ version }) => version > start.version && version < latest.version,
  );
  const settle = (how: () => void) => (): void => {
    how();
    onSettled();
  };
  return (
    <section class="conflict stack" role="alert">
      <p>
        <strong>Someone else has changed the app while you were editing.</strong> Yours started from version{' '}
        {start.version}, and it is now at version {latest.version}, made by <bdi>{latest.by}</bdi>:
      </p>
      <Difference versions={[latest, ...between, start]} templates={details.templates} />
      <div class="row">
        <button type="button" onClick={settle(draft.merge)}>
          Put my changes on top
        </button>
        <button type="button" onClick={settle(() => draft.discard(latest))}>
          Discard mine
        </button>
      </div>
    </section>
  );
}
