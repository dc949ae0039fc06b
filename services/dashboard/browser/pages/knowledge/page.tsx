import type { VNode } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';
import { go, linkTo, type PageProps, type Params, submitted } from '../../lib/route.ts';
import { useAction } from '../../lib/use-action.ts';
import { useCounter } from '../../lib/use-counter.ts';
import { useView } from '../../lib/use-view.ts';
import { AppField } from '../../parts/app-field.tsx';
import { Page } from '../../parts/page.tsx';
import { FloatingOutcome, Loaded } from '../../parts/states.tsx';
import { Tabs } from '../../parts/tabs.tsx';
import { Documents } from './documents.tsx';
import { type Draft, Editor, OpenedDocument } from './editor.tsx';
import { Passages } from './passages.tsx';
import { Questions } from './questions.tsx';
import { UploadButton, UploadResults, useUploads } from './uploads.tsx';

export function KnowledgePage({ params }: PageProps): VNode {
  const apps = useView('/api/apps');
  const app = params.app ?? apps.data?.[0];
  return app ? (
    <AppKnowledge key={app} app={app} params={params} />
  ) : (
    <Loaded view={apps}>{() => null}</Loaded>
  );
}

function AppKnowledge({ app, params: { doc, ...rest } }: PageProps & { app: string }): VNode {
  const place: Params = { ...rest, app };
  const { show, query } = place;
  const action = useAction();
  const form = useRef<HTMLFormElement>(null);
  const [draft, setDraft] = useState<Draft>();
  const [changes, reload] = useCounter();
  const [tries, tryAgain] = useCounter();
  const uploads = useUploads(app, reload);
  useEffect(action.clear, [show, query, place.text, place.offset]);

  function report(done: string): void {
    action.run(async () => done);
    reload();
  }

  function changeApp(): void {
    go('knowledge', { app: String(new FormData(form.current ?? undefined).get('app')), show });
  }

  function tryQuestion(event: SubmitEvent): void {
    go('knowledge', { ...place, ...submitted(event) });
    tryAgain();
  }

  return (
    <Page
      title="Knowledge"
      about="What the agent can look up, and what it could not answer."
      actions={
        <>
          <UploadButton uploads={uploads} />
          <button type="button" class="primary" onClick={() => setDraft({ title: '', text: '' })}>
            Write a document
          </button>
        </>
      }
    >
      <UploadResults uploads={uploads} />
      <form ref={form} class="card fields" onSubmit={tryQuestion}>
        <AppField app={app} onChange={changeApp} />
        <label class="wide">
          Try a question
          <input key={query} name="query" type="search" defaultValue={query} maxLength={1_000} />
        </label>
        <button type="submit">Try</button>
      </form>
      {query?.trim() && <Passages place={place} version={tries} />}
      <div class="row">
        <Tabs
          label="What to show"
          options={[
            [undefined, 'Documents'],
            ['questions', 'Open questions'],
          ]}
          chosen={show}
          linkOf={(tab) => linkTo('knowledge', { app, query, show: tab })}
        />
      </div>
      {show === 'questions' ? (
        <Questions place={place} version={changes} action={action} onAnswer={setDraft} />
      ) : (
        <Documents place={place} version={changes} />
      )}
      <FloatingOutcome of={action} />
      {draft && <Editor app={app} draft={draft} onDone={report} onClose={() => setDraft(undefined)} />}
      {doc && (
        <OpenedDocument
          key={doc}
          app={app}
          docId={doc}
          onDone={report}
          onClose={() => go('knowledge', place)}
        />
      )}
    </Page>
  );
}
