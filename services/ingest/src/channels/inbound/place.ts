// Whose a message is, which session it belongs to, and where its answer goes.
import type { SessionIds } from '@recado/contracts';
import type { Sql } from '@recado/platform';
import { type Address, groupId, nameOf, personId } from '../../identities/ids.ts';
import { findIdentity } from '../../identities/store.ts';
import type { AppChannel } from '../channel.ts';
import { findSession, type Who } from '../contacts.ts';
import type { Place } from './schema.ts';

export interface Found {
  ids: SessionIds;
  who: Who;
  /** Where the channel's ids of messages are unique. It depends on nothing that Recado has stored. */
  chat: string;
  destination: Address;
  /** The person or the group has only this session, and not one for each thread. */
  isOnlySession: boolean;
}

export function whoIn({ name }: AppChannel, { from, group }: Pick<Place, 'from' | 'group'>): Who {
  if (group !== undefined) return { id: groupId(name, group) };
  return { id: personId(name, from.id), phoneId: from.phoneId && personId(name, from.phoneId) };
}

export async function findPlace(db: Sql, channel: AppChannel, place: Place): Promise<Found> {
  const { app, name, definition } = channel;
  const who = whoIn(channel, place);
  const identity = { channel: name, id: who.id };
  const destination = { channel: name, address: place.address ?? { id: place.group ?? place.from.id } };
  // A reply window is the person's, and not a thread's, so on such a channel a person has one session.
  if (place.chat === undefined || definition.replyWindow) {
    const ids = await findSession(db, channel, who);
    return { ids, who, chat: nameOf(identity), destination, isOnlySession: true };
  }

  const linked = place.group === undefined ? await findIdentity(db, app, identity) : undefined;
  const chat = nameOf({ channel: name, id: place.chat });
  const ids = { app, user: linked?.user ?? nameOf(identity), session: chat };
  return { ids, who, chat, destination, isOnlySession: false };
}
