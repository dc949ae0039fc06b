// A reply to a help desk, whose people may take the conversation at any moment.
import type { Delivery } from '@recado/contracts';
import type { ServiceContext } from '@recado/platform';
import type { HelpDesk, SendContext } from '@recado/sdk';
import { isHandedOff } from '../../handoffs/store.ts';
import type { Attempt, ChannelRequest, Reply } from '../../replies/sender.ts';
import { TIME_LIMITS_MS, throwFailure, within } from '../calls.ts';
import type { AppChannel } from '../channel.ts';
import { replyRequests } from '../outbound/requests.ts';
import { conversationOf, currentSession, readState, recordUpdate } from './conversations.ts';
import { type ConversationState, isWithBot } from './state.ts';

type Address = Reply['address'];

export function helpDeskRequests(
  context: ServiceContext,
  channel: AppChannel,
  desk: HelpDesk<Address>,
  reply: Reply,
): ChannelRequest[] {
  const { title } = channel;
  const conversation = conversationOf(reply);
  const isCurrent = (state: ConversationState): boolean =>
    currentSession(conversation, state).session === reply.session;
  const ask = <T>(
    { signal }: Attempt,
    call: (context: Pick<SendContext<Address>, 'to' | 'signal'>) => Promise<T>,
  ): Promise<T> =>
    within(title, TIME_LIMITS_MS.message, signal, (signal) => call({ to: reply.address, signal })).catch(
      throwFailure,
    );

  async function addNote(attempt: Attempt): Promise<undefined> {
    const note = `Handed off: ${reply.outcome?.handoffReason ?? 'no reason was given.'}`;
    await ask(attempt, (to) => desk.addNote(note, to));
  }

  async function handOver(attempt: Attempt): Promise<undefined> {
    const at = Date.now();
    await ask(attempt, (to) => desk.setStatus('open', to));
    await recordUpdate(context, conversation, { status: 'open', at });
  }

  /** Does nothing if the hand-off ended at the desk, or if another has begun. */
  async function takeBack(attempt: Attempt): Promise<undefined> {
    const state = await readState(context.db, conversation);
    const isWithPeople = ['open', 'snoozed'].includes(state.status) || state.interrupted;
    if (!isWithPeople || !isCurrent(state) || (await isHandedOff(context.db, reply))) return;
    await ask(attempt, (to) => desk.setStatus('pending', to));
    const at = Math.max(Date.now(), state.heardAt);
    await recordUpdate(context, conversation, { status: 'pending', at, isTakenBack: true });
  }

  async function isStillOurs(attempt: Attempt): Promise<boolean> {
    const at = Date.now();
    const status = await ask(attempt, (to) => desk.readStatus(to));
    if (status !== 'pending') await recordUpdate(context, conversation, { status, at });
    const state = await readState(context.db, conversation);
    return status === 'pending' && isWithBot(state) && isCurrent(state);
  }

  if (reply.endsHandoff) return [takeBack];
  const { toUser, last } = replyRequests(context, channel, reply);
  // Messages that follow a hand-off end `handed_off` too, but with no reply.
  if (toUser.length === 0) return [];
  const requests = reply.outcome?.status === 'handed_off' ? [...toUser, addNote, handOver] : toUser;
  // A reminder is due even if the conversation is resolved. During a hand-off the agent writes none.
  if (reply.isUnprompted) return requests;

  const takenOver: Delivery = {
    status: 'suppressed',
    detail: `A person took or closed the conversation in ${title} first`,
  };
  const guarded = requests.map(
    (send): ChannelRequest =>
      async (attempt) => {
        if (await isStillOurs(attempt)) return send(attempt);
        return toUser.includes(send) ? takenOver : undefined;
      },
  );
  return [...guarded, ...last];
}
