import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { Views } from '../../../src/views/index.ts';
import { get, post, randomId } from '../../lib/api.ts';
import { counted } from '../../lib/format.ts';
import { useAction } from '../../lib/use-action.ts';
import { useView } from '../../lib/use-view.ts';
import { Dialog } from '../../parts/dialog.tsx';
import { Loaded, Notice, Outcome } from '../../parts/states.tsx';

type Stored = NonNullable<Views['/api/knowledge/document']['document']>;

/** A document that is not saved yet. `answers` are the keys of the questions that saving it closes. */
export interface Draft {
  title: string;
  text: string;
  answers?: string[];
}

interface Props {
  app: string;
  onDone(report: string): void;
  onClose(): void;
}

export const Editor = (props: Props & { draft: Draft }): VNode => (
  <Dialog title={props.draft.answers ? 'Make an answer' : 'Write a document'} isWide onClose={props.onClose}>
    <Form {...props} />
  </Dialog>
);

export function OpenedDocument({ docId, onClose, ...props }: Props & { docId: string }): VNode {
  const view = useView('/api/knowledge/document', { app: props.app, docId });
  const stored = view.data?.document;
  return (
    <Dialog title={docId} isWide onClose={onClose}>
      {stored ? (
        <Form {...props} draft={stored} stored={stored} onClose={onClose} />
      ) : (
        <>
          <Loaded view={view}>
            {() => <Notice tone="warn">There is no such document. It may have been deleted.</Notice>}
          </Loaded>
          <div class="row end">
            <button type="button" onClick={onClose}>
              Close
            </button>
          </div>
        </>
      )}
    </Dialog>
  );
}

function Form({ app, draft, stored, onDone, onClose }: Props & { draft: Draft; stored?: Stored }): VNode {
  const action = useAction();
  const [docId, setDocId] = useState(
    () => stored?.docId ?? `${draft.answers ? 'answer' : 'document'}-${randomId()}`,
  );
  const [title, setTitle] = useState(draft.title);
  const [text, setText] = useState(draft.text);
  /** What someone else has made of the document meanwhile. Once it is shown, it may be overwritten. */
  const [theirs, setTheirs] = useState<{ document?: Stored }>();
  const version = (theirs ? theirs.document : stored)?.version ?? 0;
  const isCut = stored !== undefined && stored.chars > stored.text.length;

  const change = (path: string, body: object, report: string): Promise<void> =>
    action.run(async () => {
      await post(path, { app, docId, version, ...body }).catch(async (error: Error) => {
        const now = stored && (await get('/api/knowledge/document', { app, docId }));
        if (now && (now.document?.version ?? 0) !== version) setTheirs(now);
        throw error;
      });
      onClose();
      onDone(report);
    });

  function save(event: SubmitEvent): void {
    event.preventDefault();
    change('/api/knowledge/save', { title, text, answers: draft.answers }, `${docId} was saved.`);
  }

  const remove = (): unknown =>
    confirm(`Delete ${docId}?`) && change('/api/knowledge/delete', {}, `${docId} was deleted.`);

  function keepEdits(event: KeyboardEvent): void {
    const isEdited = title !== draft.title || text !== draft.text;
    if (event.key === 'Escape' && isEdited && !confirm('Close without saving?')) event.preventDefault();
  }

  return (
    <form class="stack editor" onSubmit={save} onKeyDown={keepEdits}>
      {stored?.config && (
        <Notice tone="warn">
          This document comes from the config. If you edit or delete it here, the next start of Recado puts
          the config's text back. To change it for good, change the config or its file.
        </Notice>
      )}
      {isCut && (
        <Notice>
          It has {counted(stored.chars, 'character')}, which is too long to edit here, and only its beginning
          is shown. Upload the file again to change it.
        </Notice>
      )}
      {draft.answers && (
        <Notice>
          Any user may be told this answer. Take out names, and whatever held only for one person.
        </Notice>
      )}
      <div class="fields">
        <label class="wide">
          {draft.answers ? 'Question' : 'Title'}
          <input
            value={title}
            maxLength={1_000}
            dir="auto"
            readOnly={isCut}
            onInput={(event) => setTitle(event.currentTarget.value)}
          />
        </label>
        {!stored && (
          <label class="id">
            Name
            <input
              value={docId}
              maxLength={255}
              required
              onInput={(event) => setDocId(event.currentTarget.value)}
            />
          </label>
        )}
      </div>
      <label>
        {draft.answers ? 'Answer' : 'Text'}
        <textarea
          value={text}
          rows={draft.answers ? 6 : 12}
          dir="auto"
          required
          readOnly={isCut}
          onInput={(event) => setText(event.currentTarget.value)}
        />
      </label>
      <Outcome of={action} />
      {theirs?.document && (
        <section class="theirs" aria-label="Their version">
          <h3>Their version</h3>
          <pre dir="auto">{[theirs.document.title, theirs.document.text].filter(Boolean).join('\n\n')}</pre>
        </section>
      )}
      <div class="row end">
        {stored && (
          <button type="button" class="danger" disabled={action.busy} onClick={remove}>
            Delete
          </button>
        )}
        <button type="button" onClick={onClose}>
          Cancel
        </button>
        <button type="submit" class="primary" disabled={action.busy || isCut}>
          {theirs ? 'Save mine anyway' : 'Save'}
        </button>
      </div>
    </form>
  );
}
