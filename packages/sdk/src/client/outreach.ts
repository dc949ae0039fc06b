// The client's part for reaching people: their identities, their opt-outs, and outreach.
import { RecadoError } from './error.ts';
import type { Http } from './http.ts';
import { appPath, outreachPath, segment, userPath, withQuery } from './paths.ts';
import type { Delivery, UserAddress } from './types.ts';

export interface Identity {
  channel: string;
  /** A phone number may be written in any usual international form. */
  id: string;
}

export interface IdentityClient {
  /** The id of the user who has the identity, if there is one. */
  find(app: string, identity: Identity): Promise<string | undefined>;
  list(of: UserAddress): Promise<Identity[]>;
  /** What comes from it is then this user's. It is refused if it is another's. */
  link(to: UserAddress, identity: Identity): Promise<void>;
  unlink(from: UserAddress, identity: Identity): Promise<void>;
}

export interface OptOutClient {
  get(of: UserAddress): Promise<boolean>;
  set(of: UserAddress, isOptedOut: boolean): Promise<void>;
}

export interface NewOutreach {
  channel: string;
  /** An approved template of WhatsApp. Other channels are sent the text. */
  template?: { name: string; language: string };
  /** The words as they are sent, with `{{1}}` for the first of a recipient's `params`. */
  text: string;
  /** Default: now. */
  at?: Date | string;
  /** Default: a day after it is due. */
  expiresAt?: Date | string;
  recipients: { to: string; params?: string[]; state?: Record<string, unknown> }[];
}

type Counted =
  'total' | 'pending' | 'sent' | 'delivered' | 'read' | 'failed' | 'suppressed' | 'expired' | 'replied';

/** `sent` includes what was then delivered or read, and `delivered` what was then read. */
export interface Outreach extends Record<Counted, number> {
  id: string;
  channel: string;
  /** ISO 8601. */
  at: string;
  expiresAt: string;
  stopped: boolean;
  /** Why the pending ones are not being sent now. */
  waitsFor?: string;
}

export interface OutreachRecipient extends Delivery {
  /** In the list of recipients, from 1. */
  place: number;
  /** Absent once the user is erased. */
  to?: string;
  replied: boolean;
}

/** `failures` are the first 100. */
export type OutreachProgress = Outreach & { failures: OutreachRecipient[] };

export interface OutreachClient {
  /** Resolves once it is stored. The same `id` and outreach again is a repeat. */
  start(app: string, id: string, outreach: NewOutreach): Promise<OutreachProgress>;
  get(app: string, id: string): Promise<OutreachProgress>;
  /** Stops what has not been sent. */
  stop(app: string, id: string): Promise<OutreachProgress>;
  /** The latest 100, newest first. */
  list(app: string): Promise<Outreach[]>;
  recipients(app: string, id: string, status?: Delivery['status']): AsyncIterable<OutreachRecipient>;
}

const identityPath = ({ channel, id }: Identity): string => `identities/${segment(channel)}/${segment(id)}`;

export const identityClient = (http: Http): IdentityClient => ({
  find: async (app, identity) =>
    http.get<{ userId: string }>(`${appPath(app)}/${identityPath(identity)}`).then(
      ({ userId }) => userId,
      (error: unknown) =>
        error instanceof RecadoError && error.status === 404 ? undefined : Promise.reject(error),
    ),
  list: async (of) => (await http.get<{ identities: Identity[] }>(`${userPath(of)}/identities`)).identities,
  link: async (to, identity) => http.change('PUT', `${userPath(to)}/${identityPath(identity)}`),
  unlink: async (from, identity) => http.change('DELETE', `${userPath(from)}/${identityPath(identity)}`),
});

export const optOutClient = (http: Http): OptOutClient => ({
  get: async (of) => (await http.get<{ optedOut: boolean }>(`${userPath(of)}/opt-out`)).optedOut,
  set: async (of, isOptedOut) => http.change(isOptedOut ? 'PUT' : 'DELETE', `${userPath(of)}/opt-out`),
});

export const outreachClient = (http: Http): OutreachClient => ({
  start: async (app, id, outreach) => http.json('PUT', outreachPath(app, id), outreach),
  get: async (app, id) => http.get(outreachPath(app, id)),
  stop: async (app, id) => http.json('DELETE', outreachPath(app, id)),
  list: async (app) => (await http.get<{ outreaches: Outreach[] }>(`${appPath(app)}/outreach`)).outreaches,
  async *recipients(app, id, status) {
    yield* http.items(
      withQuery(`${outreachPath(app, id)}/recipients`, { limit: 1_000, status }),
      'recipients',
    );
  },
});
