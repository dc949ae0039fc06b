// What the built-in `handoff` tool answers. Unless it says that nobody is there, its call ends the turn.
import { type Event, type JsonObject, marksOf } from '@recado/contracts';
import type { ToolContext } from '@recado/sdk';
import type { Agent } from './types.ts';

const NOBODY_IS_THERE = {
  status: 'nobody_available',
  note:
    'No person is available now, so the conversation stays with you. The user was not sent the words that came with' +
    ' this call. Tell them that nobody is available, and help as far as you can.',
};

export const foundNobody = (result: unknown): boolean =>
  (result as JsonObject | undefined)?.status === NOBODY_IS_THERE.status;

/** Whether the turn answers what a hand-off left unanswered. */
export const isFollowUp = (events: Event[]): boolean => events.some((event) => marksOf(event).followsUp);

/** A follow-up cannot hand off, or a session that nobody takes would pass back and forth for ever. */
export async function askForPerson(
  { handoff }: Agent,
  { appName, userId, sessionId, claims, signal, state }: ToolContext,
  events: Event[],
): Promise<JsonObject> {
  if (isFollowUp(events)) return NOBODY_IS_THERE;
  const available = typeof handoff === 'object' ? handoff.available : undefined;
  const given = { now: new Date(), appName, userId, sessionId, claims, signal, state };
  return !available || (await available(given)) ? { status: 'handed_off' } : NOBODY_IS_THERE;
}
