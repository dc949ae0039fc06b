// All that a turn asks of memory, in one question.
import { userKey } from '@recado/contracts';
import { type QueryHandlers, type ServiceContext, sql } from '@recado/platform';
import { isBlank } from '@recado/text';
import { readProfile } from './read.ts';

type Recall = QueryHandlers<'memory'>['memory.recall'];

export function withProfile(context: ServiceContext, search: Recall): Recall {
  return async (question, asker) => {
    if (!question.withProfile) return search(question, asker);
    const [profile, hasPassages] = await Promise.all([
      readProfile(context, question),
      context.db.first(sql`select scope from memory_tallies where scope = ${userKey(question)} limit 1`),
    ]);
    if (hasPassages && !isBlank(question.query)) return { ...(await search(question, asker)), profile };
    return { mode: 'keyword', memories: [], profile, isStranger: !hasPassages && profile.length === 0 };
  };
}
