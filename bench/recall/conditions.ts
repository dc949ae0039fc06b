import { hash } from 'node:crypto';
import type { DataSet, Subject } from './data-sets.ts';
import { APP } from './recado.ts';

export interface Condition {
  name: string;
  stored(subject: Subject): Subject;
  typed(text: string): string;
}

const asItIs = <T>(value: T): T => value;

/** As a real chat is stored: whoever speaks first is `user`, and the other is the app. */
function byRole({ user, sessions, questions }: Subject): Subject {
  const first = sessions[0]?.entries[0]?.author;
  return {
    user: `${user} by role`,
    sessions: sessions.map(({ id, entries }) => ({
      id,
      entries: entries.map((entry) => ({ ...entry, author: entry.author === first ? 'user' : APP })),
    })),
    questions,
  };
}

const withoutAccents = (text: string): string => text.normalize('NFD').replace(/\p{M}/gu, '');

/** In every word of six letters or more, a letter after the first is swapped, dropped, replaced or added. */
function withTypos(text: string): string {
  return text.replace(/\p{L}{6,}/gu, (word) => {
    const [place = 0, kind = 0, letter = 0] = hash('sha256', `${text} ${word}`, 'buffer');
    const at = 1 + (place % (word.length - 2));
    const [before, meant, after] = [word.slice(0, at), word.charAt(at), word.slice(at + 1)];
    const stray = String.fromCharCode(97 + (letter % 26));
    const typos = [after.charAt(0) + meant + after.slice(1), after, stray + after, stray + meant + after];
    return before + typos[kind % typos.length];
  });
}

export const CONDITIONS: Record<DataSet['name'], Condition[]> = {
  LoCoMo: [
    { name: 'by role', stored: byRole, typed: asItIs },
    { name: 'by role, with typos', stored: byRole, typed: withTypos },
    { name: 'by name', stored: asItIs, typed: asItIs },
  ],
  FaQuAD: [
    { name: 'as written', stored: asItIs, typed: asItIs },
    { name: 'without accents', stored: asItIs, typed: withoutAccents },
    { name: 'with typos', stored: asItIs, typed: withTypos },
  ],
};
