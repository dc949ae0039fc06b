import type { JSX, RefObject } from 'preact';
import { useContext, useEffect, useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { Conversation, PickedFile } from '../conversation.ts';
import { awaitedId } from '../state/chat.ts';
import type { Chat } from '../state/types.ts';
import { FileView } from './file.tsx';
import { fill, Settings, TOUCH } from './hooks.ts';
import { IconButton } from './icon.tsx';

type Picked = PickedFile & { key: string };

/** What has been typed and picked. It outlasts a closed panel, and is dropped when its user is replaced. */
const unsent: { text: string; files: Picked[]; owner?: string } = { text: '', files: [] };
let pickedSoFar = 0;

/** If Enter is pressed before the user is known, the message is sent if they are within this time. Later it might be another user. */
const SIGN_IN_MS = 10_000;

interface Props {
  conversation?: Conversation;
  chat: Chat;
  dropZone: RefObject<HTMLElement | null>;
}

export function Composer({ conversation, chat, dropZone }: Props): JSX.Element {
  const { words, language, maxFiles, maxMib, maxVisitorChars } = useContext(Settings);
  const field = useRef<HTMLTextAreaElement>(null);
  const picker = useRef<HTMLInputElement>(null);
  const [{ problem }, setView] = useState({ problem: '' });
  function change(changes: Partial<typeof unsent>, problem = ''): void {
    Object.assign(unsent, changes);
    setView({ problem });
  }

  const owner = conversation?.store.name;
  if (unsent.owner && unsent.owner !== owner) Object.assign(unsent, { text: '', files: [] });
  unsent.owner = owner;

  /** Gives the reason if the file cannot be attached. */
  async function attach(file: File): Promise<string | undefined> {
    const { name, size, type } = file;
    const isTooLarge = (): boolean =>
      unsent.files.reduce((sum, { bytes }) => sum + bytes.byteLength, size) > maxMib * 2 ** 20;
    const bytes = isTooLarge() ? undefined : await file.arrayBuffer().catch(() => undefined);
    if (isTooLarge()) return fill(words.tooLarge, { name, size: maxMib });
    if (!bytes?.byteLength) return fill(words.unreadable, { name });
    if (unsent.files.length >= maxFiles) return fill(words.tooMany, { count: maxFiles });
    const key = `picked:${pickedSoFar++}`;
    unsent.files = [...unsent.files, { key, name, bytes, mimeType: type || 'application/octet-stream' }];
    return undefined;
  }

  async function attachAll(files: File[]): Promise<void> {
    const problems = new Set<string | undefined>();
    for (const file of files) problems.add(await attach(file));
    change({}, [...problems].filter(Boolean).join(' '));
    if (!TOUCH.matches) field.current?.focus();
  }

  useDrops(dropZone, attachAll);
  useLayoutEffect(() => {
    const element = field.current as HTMLTextAreaElement;
    element.style.height = '';
    if (unsent.text) element.style.height = `${element.scrollHeight}px`;
  }, [unsent.text]);

  const sendBy = useRef(0);
  useLayoutEffect(() => {
    if (conversation && Date.now() < sendBy.current) send();
  }, [conversation]);

  const hasContent = (): boolean => unsent.text.trim() !== '' || unsent.files.length > 0;
  const isVisitor = conversation !== undefined && conversation.userId === undefined;
  const isTooLong = (): boolean => isVisitor && unsent.text.trim().length > maxVisitorChars;
  function send(): void {
    sendBy.current = conversation || !hasContent() ? 0 : Date.now() + SIGN_IN_MS;
    if (!conversation || !hasContent() || isTooLong()) return;
    conversation.send(unsent.text.trim(), unsent.files);
    change({ text: '', files: [] });
    field.current?.focus();
  }
  function stop(upTo: string): void {
    conversation?.stop(upTo);
    if (!TOUCH.matches) field.current?.focus();
  }
  function remove(file: Picked): void {
    change({ files: unsent.files.filter((other) => other !== file) });
    field.current?.focus();
  }
  function onKeyDown(event: KeyboardEvent): void {
    // Safari ends a composition before its Enter, which then has only this code.
    if (event.key !== 'Enter' || event.shiftKey || event.isComposing || event.keyCode === 229) return;
    event.preventDefault();
    send();
  }
  function onPaste(event: ClipboardEvent): void {
    const { files = [], types = [] } = event.clipboardData ?? {};
    // Office programs put a picture of the copied text beside the text.
    if (files.length === 0 || (types.includes('text/plain') && types.includes('text/html'))) return;
    event.preventDefault();
    attachAll([...files]);
  }
  function onPick(): void {
    const input = picker.current as HTMLInputElement;
    attachAll([...(input.files ?? [])]);
    input.value = '';
  }

  const awaited = chat.isOffline ? undefined : awaitedId(chat);
  return (
    <div class="composer">
      <p class="failure" role="alert">
        {isTooLong() ? fill(words.tooLong, { count: maxVisitorChars.toLocaleString(language) }) : problem}
      </p>
      {unsent.files.length > 0 && (
        <ul class="picked">
          {unsent.files.map((file) => (
            <li key={file.key}>
              <FileView file={file} load={async () => file.bytes} />
              <IconButton icon="close" label={`${words.remove}: ${file.name}`} onClick={() => remove(file)} />
            </li>
          ))}
        </ul>
      )}
      <div class="field">
        <input ref={picker} type="file" multiple hidden onChange={onPick} />
        <IconButton icon="attach" label={words.attach} onClick={() => picker.current?.click()} />
        <textarea
          ref={field}
          rows={1}
          dir="auto"
          enterkeyhint="send"
          aria-label={words.message}
          placeholder={words.placeholder}
          value={unsent.text}
          onInput={({ currentTarget }) => change({ text: currentTarget.value })}
          onKeyDown={onKeyDown}
          onPaste={onPaste}
        />
        {awaited && <IconButton icon="stop" class="stop" label={words.stop} onClick={() => stop(awaited)} />}
        <IconButton
          icon="send"
          class="primary"
          label={words.send}
          disabled={!conversation || !hasContent() || isTooLong()}
          onClick={send}
        />
      </div>
    </div>
  );
}

/** The zone has the attribute `data-dropping` while files are held over it. */
function useDrops(zone: RefObject<HTMLElement | null>, onDrop: (files: File[]) => void): void {
  useEffect(() => {
    const element = zone.current as HTMLElement;
    function handle(event: DragEvent): void {
      if (!event.dataTransfer?.types.includes('Files')) return;
      event.preventDefault();
      event.stopPropagation();
      element.toggleAttribute('data-dropping', event.type === 'dragover');
      if (event.type === 'drop') onDrop([...event.dataTransfer.files]);
    }
    Object.assign(element, { ondragover: handle, ondragleave: handle, ondrop: handle });
  }, [zone, onDrop]);
}
