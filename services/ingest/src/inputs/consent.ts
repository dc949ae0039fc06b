// What a message does as the answer to something that the business started: it counts as a reply, and may opt its user out.
import type { SessionRef, UserMessage } from '@recado/contracts';
import type { Transaction } from '@recado/platform';
import { keywordIn } from '../identities/keywords.ts';
import { isOptedOut, optOut, setOptOut } from '../identities/opt-outs.ts';
import { markReplied } from '../outreach/recipients.ts';
import { setAwaitsAnswer } from './order.ts';

export interface Said {
  /** The message's words, if they are all that it has and one person wrote them. */
  words?: string;
  /** Its channel says that it answers a template, whatever came since. */
  answersTemplate?: boolean;
}

/** Gives nothing for a message that is the model's to answer. */
export async function recordAnswer(
  tx: Transaction,
  ids: SessionRef,
  { words, answersTemplate }: Said,
  awaitsAnswer: string | null,
): Promise<UserMessage['consent']> {
  if (awaitsAnswer !== null) await setAwaitsAnswer(tx, ids, null);
  if (awaitsAnswer) await markReplied(tx, awaitsAnswer);

  const keyword = keywordIn(words);
  if (!keyword) return undefined;
  if (keyword === 'start')
    return (await isOptedOut(tx, ids)) ? setOptOut(tx, ids, false).then(() => 'optedIn') : undefined;
  if (awaitsAnswer === null && !answersTemplate) return undefined;
  const isNew = await optOut(tx, ids, 'keyword');
  // So that a second STOP is not taken for the start of a conversation.
  await setAwaitsAnswer(tx, ids, '');
  return isNew ? 'optedOut' : 'unchanged';
}
