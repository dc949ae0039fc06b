import type { UserIds } from '@recado/contracts';
import type { UserCounts } from '../../../src/views/index.ts';
import { counted, listed } from '../../lib/format.ts';

const NOUNS: Record<keyof UserCounts, [string, string]> = {
  sessions: ['live session', 'live sessions'],
  archives: ['archived session', 'archived sessions'],
  messages: ['message', 'messages'],
  profileEntries: ['profile entry', 'profile entries'],
  stateKeys: ['state key', 'state keys'],
  waits: ['open wait', 'open waits'],
};

export const isNothing = (counts: UserCounts): boolean => Object.values(counts).every((count) => count === 0);

export function inWords(counts: UserCounts): string {
  const kinds = Object.entries(NOUNS).flatMap(([kind, [one, many]]) => {
    const count = counts[kind as keyof UserCounts];
    if (count === null) return `an unknown number of ${many}`;
    return count > 0 ? counted(count, one, many) : [];
  });
  return listed(kinds) || 'nothing';
}

export const nothingOn = ({ app, user }: UserIds): string =>
  `Nothing is held on "${user}" in "${app}". Ids are compared exactly: check the spelling, case and spaces.`;
