// All that a turn asks of memory, in one question.
import { userKey } from '@recado/contracts';
import { type QueryHandlers, type ServiceContext, sql } from '@recado/platform';
import { isBlank } from '@recado/text';
import { readProfile } from './read.ts';

type Recall = QueryHandlers<'memory'>['memory.recall'];

export function withProfile(context: ServiceContext, search: Recall): Recall {
  return async (question, asker) => {
    if (!question.withProfile) return search(question, asker);
    const user = userKey(question);
    const { hasPassages, hasJournal } = await context.db.one<Record<string, unknown>>(sql`
      select exists (select 1 from memory_tallies where scope = ${user}) as has_passages,
        exists (select 1 from memory_journal where owner = ${user}) as has_journal`);
    const [profile, found] = await Promise.all([
      hasJournal ? readProfile(context, question) : [],
      hasPassages && !isBlank(question.query) ? search(question, asker) : undefined,
    ]);
    if (found) return { ...found, profile };
    return { mode: 'keyword', memories: [], profile, isStranger: !hasPassages && profile.length === 0 };
  };
}
