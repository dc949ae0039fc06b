import type { UserIds } from '@recado/contracts';
import type { Holdings } from '../../../src/views/index.ts';
import { counted, listed } from '../../lib/format.ts';

const NOUNS: Record<keyof Holdings, [string, string]> = {
  sessions: ['live session', 'live sessions'],
  archives: ['archived session', 'archived sessions'],
  messages: ['message', 'messages'],
  profileEntries: ['profile entry', 'profile entries'],
  stateKeys: ['state key', 'state keys'],
  waits: ['open wait', 'open waits'],
};

export const isNothing = (holdings: Holdings): boolean =>
  Object.values(holdings).every((count) => count === 0);

export function inWords(holdings: Holdings): string {
  const kinds = Object.entries(NOUNS).flatMap(([kind, [one, many]]) => {
    const count = holdings[kind as keyof Holdings];
    if (count === null) return `an unknown number of ${many}`;
    return count > 0 ? counted(count, one, many) : [];
  });
  return listed(kinds) || 'nothing';
}

export const nothingOn = ({ app, user }: UserIds): string =>
  `Nothing is held on "${user}" in "${app}". Ids are compared exactly: check the spelling, case and spaces.`;
