import type { NewFile, SessionIds } from '@recado/contracts';
import type { VNode } from 'preact';
import { useRef } from 'preact/hooks';
import { post } from '../../lib/api.ts';
import { listed, sum } from '../../lib/format.ts';
import { useAction } from '../../lib/use-action.ts';
import { Icon } from '../../parts/icon.tsx';
import { Notice, Outcome } from '../../parts/states.tsx';
import { useDraft } from './use-draft.ts';

const MAX_CHARS = 100_000;
const MAX_FILES = 10;
/** Of all of a reply's files together. */
const MAX_MIB = 16;

interface Props {
  ids: SessionIds;
  name: string;
  /** The colleague who has the conversation. The draft can be written, and not sent. */
  heldBy?: string;
  /** Set while the conversation is not yet the writer's. Sending takes it first. */
  take?(): Promise<unknown>;
  onSent(): void;
}

export function ReplyBox({ ids, name, heldBy, take, onSent }: Props): VNode {
  const { draft, change, clear } = useDraft(ids);
  const action = useAction();
  const picker = useRef<HTMLInputElement>(null);
  const isEmpty = !draft.text.trim() && draft.files.length === 0;

  function send(event: Event): void {
    event.preventDefault();
    if (isEmpty) return;
    action.run(async () => {
      if (heldBy) throw new Error(`${heldBy} has this conversation. Take over to send your reply.`);
      const attachments = draft.files.length > 0 ? await Promise.all(draft.files.map(encode)) : undefined;
      await take?.();
      await post('/api/reply', { ...ids, id: draft.id, text: draft.text, attachments });
      clear(draft);
      onSent();
    });
  }

  function attach(added: FileList | null | undefined, event: Event): void {
    if (!added?.length) return;
    event.preventDefault();
    const files = [...draft.files, ...added];
    const fault = faultIn(files);
    if (fault) action.run(() => Promise.reject(new Error(fault)));
    else {
      action.clear();
      change({ files });
    }
  }

  /** A phone's keyboard has no other key for a new line. */
  function sendOnEnter(event: KeyboardEvent): void {
    const isPlainEnter = event.key === 'Enter' && !event.shiftKey && !event.isComposing;
    if (isPlainEnter && !matchMedia('(pointer: coarse)').matches) send(event);
  }

  return (
    <form class="reply-box" onSubmit={send} onDrop={(event) => attach(event.dataTransfer?.files, event)}>
      <Outcome of={action} />
      {draft.lostFiles.length > 0 && (
        <Notice tone="warn">The page was reloaded, so attach {listed(draft.lostFiles)} again.</Notice>
      )}
      <textarea
        rows={2}
        dir="auto"
        maxLength={MAX_CHARS}
        aria-label="Reply"
        placeholder={`Reply to ${name}`}
        value={draft.text}
        onInput={({ currentTarget }) => change({ text: currentTarget.value })}
        onKeyDown={sendOnEnter}
        onPaste={(event) =>
          !event.clipboardData?.getData('text') && attach(event.clipboardData?.files, event)
        }
      />
      <div class="row">
        <input
          ref={picker}
          type="file"
          multiple
          hidden
          onChange={(event) => {
            attach(event.currentTarget.files, event);
            event.currentTarget.value = '';
          }}
        />
        <button type="button" class="quiet" onClick={() => picker.current?.click()}>
          <Icon name="clip" />
          Attach
        </button>
        {draft.files.map((file, place) => (
          <button
            key={place}
            type="button"
            class="attached"
            aria-label={`Remove ${file.name}`}
            onClick={() => change({ files: draft.files.toSpliced(place, 1) })}
          >
            <span class="clipped">{file.name}</span> ×
          </button>
        ))}
        <button type="submit" class="primary" aria-disabled={isEmpty || action.busy || Boolean(heldBy)}>
          {take && !heldBy ? 'Take and send' : 'Send'}
        </button>
      </div>
    </form>
  );
}

function faultIn(files: File[]): string | undefined {
  const empty = files.find(({ size }) => size === 0);
  if (empty) return `${empty.name} is empty.`;
  if (files.length > MAX_FILES) return `A reply may have at most ${MAX_FILES} files.`;
  const bytes = sum(files.map(({ size }) => size));
  return bytes > MAX_MIB * 2 ** 20 ? `A reply's files may have at most ${MAX_MIB} MB together.` : undefined;
}

function encode(file: File): Promise<NewFile> {
  const reader = new FileReader();
  const mimeType = file.type || 'application/octet-stream';
  return new Promise((resolve, reject) => {
    reader.onload = () =>
      resolve({ mimeType, name: file.name, data: String(reader.result).replace(/^[^,]*,/, '') });
    reader.onerror = () => reject(new Error(`${file.name} cannot be read. Attach it again.`));
    reader.readAsDataURL(file);
  });
}
