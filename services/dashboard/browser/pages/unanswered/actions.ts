import type { Lack } from '@recado/contracts';
import { get, post } from '../../lib/api.ts';
import { counted } from '../../lib/format.ts';
import type { Params } from '../../lib/route.ts';
import type { UnansweredSession } from '../../parts/unanswered.tsx';

const DISMISSIBLE: string[] = ['failed', 'fallback', 'cancelled'] satisfies Lack[];

export const isDismissible = (lack: string): boolean => DISMISSIBLE.includes(lack);

export async function retry({ app, user, session }: UnansweredSession): Promise<number> {
  return (await post<{ retried: number }>('/api/session/retry', { app, user, session })).retried;
}

/** Retries the sessions that have failed so far. Those that fail during the run are not retried. */
export async function retryAll(filter: Params): Promise<string> {
  const sessions: UnansweredSession[] = [];
  let cursor: string | undefined;
  do {
    const page = await get('/api/unanswered', { ...filter, lacks: 'failed', cursor });
    sessions.push(...page.sessions);
    cursor = page.next;
  } while (cursor);

  const refusals: string[] = [];
  for (const session of sessions) await retry(session).catch(({ message }: Error) => refusals.push(message));
  const report = `Answering ${counted(sessions.length - refusals.length, 'session')} again.`;
  if (refusals.length > 0)
    throw new Error(`${report} ${counted(refusals.length, 'other')} could not be: ${refusals[0]}`);
  return report;
}

export async function dismiss({ app, user, session, since }: UnansweredSession): Promise<number> {
  return (await post<{ dismissed: number }>('/api/session/dismiss', { app, user, session, since })).dismissed;
}

export async function dismissAll({ lacks = '', ...filter }: Params): Promise<string> {
  const which = { ...filter, lacks: lacks.split(',').filter(isDismissible) };
  const { dismissed } = await post<{ dismissed: number }>('/api/unanswered/dismiss', which);
  return `Dismissed ${counted(dismissed, 'session')}.`;
}
