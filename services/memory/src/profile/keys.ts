// A profile entry's words are extra search terms for the passage that it quotes. They are computed for each search and
// never stored, so an entry that has ended or was deleted leaves no term behind.
import type { Owner } from '@recado/contracts';
import { list, type Sql, sql } from '@recado/platform';
import { fold, termsOf } from '@recado/text';
import type { Posting } from '../index/buckets.ts';
import { currentEntries, type ProfileState } from './state.ts';

type Quoted = Omit<Posting, 'passage' | 'frequency'> & {
  number: number;
  sessionId: string;
  eventId: string;
  text: string;
};

export async function entryPostings(
  db: Sql,
  owner: Owner,
  state: ProfileState,
  asked: string[],
): Promise<(Posting & { term: string })[]> {
  const entries = currentEntries(state)
    .map((entry) => ({
      ...entry,
      terms: [...new Set(termsOf(entry.text))].filter((term) => asked.includes(term)),
    }))
    .filter(({ eventId, terms }) => eventId && terms.length > 0);
  if (entries.length === 0) return [];

  const passages = await db.all<Quoted>(sql`
    select number, part, term_count, written_at, text, session_id, event_id
    from memory_events join memory_passages using (owner, source)
    where owner = ${owner.key} and session_id in ${list(entries.map(({ sessionId }) => sessionId))}
      and event_id in ${list(entries.map(({ eventId }) => eventId))}
    order by part`);
  return entries.flatMap(({ sessionId, eventId, quote = '', terms }) => {
    const own = passages.filter((passage) => passage.sessionId === sessionId && passage.eventId === eventId);
    const quoted = own.find(({ text }) => fold(text).includes(fold(quote))) ?? own[0];
    if (!quoted) return [];
    const { number, part, termCount, writtenAt } = quoted;
    return terms.map((term) => ({ term, passage: number, frequency: 1, part, termCount, writtenAt }));
  });
}
