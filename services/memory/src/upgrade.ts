// Brings what release 0.1 stored into the present form, a user or a knowledge base at a time. Search works meanwhile.
import { type PeriodicJob, RetryLater, type Sql } from '@recado/platform';
import { dropCopiedAttachments } from './archive/attachments.ts';
import { auditor, fileUnfiled, pruneRemoved, scopesWithUnfiled, unfiledOf } from './index/catch-up.ts';

const PASSAGES_PER_TASK = 5_000;

export function upgradeIndex(db: Sql): PeriodicJob {
  const audit = auditor(db);
  return {
    isBulk: true,
    async find(notYetFound) {
      const scopes = new Set([...(await scopesWithUnfiled(db, notYetFound)), ...(await audit())]);
      return [...scopes].map((scope) => ({ owner: scope, lane: scope }));
    },

    async run(task) {
      const { owner, lane: scope } = task.data;
      const unfiled = await unfiledOf(db, scope, PASSAGES_PER_TASK + 1);
      if (unfiled.length > PASSAGES_PER_TASK) {
        await fileUnfiled({ commit: (write) => task.advance(write) }, scope, unfiled.slice(0, -1));
        throw new RetryLater('More passages are to be filed', 0);
      }
      // Before the last are filed, since they are why the scope is found again after a crash.
      await dropCopiedAttachments(db, task, owner);
      await fileUnfiled(task, scope, unfiled);
      await pruneRemoved(task, scope);
    },
  };
}
