import type { VNode } from 'preact';
import { useRef, useState } from 'preact/hooks';
import { get, putFile } from '../../lib/api.ts';
import type { Tone } from '../../lib/words.ts';
import { Notice } from '../../parts/states.tsx';

const ENDINGS =
  '.pdf,.docx,.html,.htm,.xhtml,.md,.markdown,.mdx,.csv,.tsv,.txt,.json,.jsonl,.ndjson,.rst,.adoc';

interface Result {
  tone: Tone;
  text: string;
}

interface Uploads {
  /** One for each file that has been begun. */
  results: Result[];
  isBusy: boolean;
  start(files: File[]): Promise<void>;
}

/** Sends one file at a time. A bad one stops no other. */
export function useUploads(app: string, onSaved: () => void): Uploads {
  const [results, setResults] = useState<Result[]>([]);
  async function start(files: File[]): Promise<void> {
    const ended: Result[] = [];
    for (const file of files) {
      const name = file.name.normalize();
      setResults([...ended, { tone: 'busy', text: `Reading ${name}…` }]);
      ended.push(await upload(app, name, file).catch(({ message }: Error) => refused(name, message)));
      onSaved();
    }
    setResults(ended);
  }
  return { results, isBusy: results.at(-1)?.tone === 'busy', start };
}

async function upload(app: string, docId: string, file: File): Promise<Result> {
  const { document, entries } = await get('/api/knowledge/document', { app, docId });
  const isTaken = document !== undefined || entries > 0;
  const warning = document?.config
    ? ' It comes from the config, so the next start puts the old text back.'
    : '';
  if (isTaken && !confirm(`Replace ${docId}?${warning}`))
    return { tone: 'plain', text: `${docId} was left as it is.` };
  const params = { app, docId, version: `${document?.version ?? 0}` };
  const { warnings } = await putFile<{ warnings: string[] }>('/api/knowledge/file', params, file);
  const text = `${[`${docId} was ${isTaken ? 'replaced' : 'added'}`, ...warnings].join('; ')}.`;
  return { tone: warnings.length > 0 ? 'warn' : 'good', text };
}

const refused = (name: string, why: string): Result => ({
  tone: 'bad',
  text: why.startsWith(`${name}: `) ? why : `${name}: ${why}`,
});

export function UploadButton({ uploads: { isBusy, start } }: { uploads: Uploads }): VNode {
  const picker = useRef<HTMLInputElement>(null);
  function picked({ currentTarget: input }: { currentTarget: HTMLInputElement }): void {
    start(Array.from(input.files ?? []));
    // Otherwise the same file could not be picked again, once it is mended.
    input.value = '';
  }
  return (
    <>
      <input ref={picker} type="file" accept={ENDINGS} multiple hidden onChange={picked} />
      <button type="button" disabled={isBusy} onClick={() => picker.current?.click()}>
        Upload files…
      </button>
    </>
  );
}

export const UploadResults = ({ uploads: { results } }: { uploads: Uploads }): VNode => (
  <>
    {results.map(({ tone, text }, index) => (
      <Notice key={index} tone={tone}>
        {text}
      </Notice>
    ))}
  </>
);
