// A reply that is being written. It is kept in the tab's own storage, so it goes when the tab is closed.
import type { SessionIds } from '@recado/contracts';
import { useEffect } from 'preact/hooks';
import type { Me } from '../../../src/views/index.ts';
import { randomId } from '../../lib/api.ts';
import { useMe } from '../../lib/me.ts';
import { useCounter } from '../../lib/use-counter.ts';
import { linkToCase } from './names.tsx';

export interface Draft {
  /** It changes only with the draft, so sending the same one again cannot deliver it twice. */
  id: string;
  text: string;
  files: File[];
  /** The names of the files that a reload has dropped. */
  lostFiles: string[];
}

type Stored = Pick<Draft, 'id' | 'text'> & { fileNames: string[] };

/** By key. Files are too large for the tab's storage, and last only as long as the page. */
const attached = new Map<string, File[]>();
const changes = new EventTarget();

const keyOf = (me: Me, ids: SessionIds): string => `recado-draft ${me.id} ${linkToCase(ids)}`;

export const hasDraft = (me: Me, ids: SessionIds): boolean => keyOf(me, ids) in sessionStorage;

function read(key: string): Draft {
  const {
    id = '',
    text = '',
    fileNames = [],
  }: Partial<Stored> = JSON.parse(sessionStorage.getItem(key) ?? '{}');
  const files = attached.get(key);
  return { id, text, files: files ?? [], lostFiles: files ? [] : fileNames };
}

function write(key: string, { text, files }: Pick<Draft, 'text' | 'files'>): void {
  const stored: Stored = { id: randomId(), text, fileNames: files.map(({ name }) => name) };
  attached.set(key, files);
  if (text || files.length > 0) sessionStorage.setItem(key, JSON.stringify(stored));
  else sessionStorage.removeItem(key);
  changes.dispatchEvent(new Event(key));
}

interface Drafting {
  draft: Draft;
  change(change: Partial<Pick<Draft, 'text' | 'files'>>): void;
  /** Takes out what was sent, and keeps what has been added since. */
  clear(sent: Draft): void;
}

export function useDraft(ids: SessionIds): Drafting {
  const key = keyOf(useMe(), ids);
  const [, redraw] = useCounter();
  // A send may end after its conversation was left and opened again.
  useEffect(() => {
    changes.addEventListener(key, redraw);
    return () => changes.removeEventListener(key, redraw);
  }, [key]);
  return {
    draft: read(key),
    change: (change) => write(key, { ...read(key), ...change }),
    clear(sent) {
      const { text, files } = read(key);
      write(key, {
        text: text.replace(sent.text, ''),
        files: files.filter((file) => !sent.files.includes(file)),
      });
    },
  };
}
