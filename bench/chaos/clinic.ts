// Plays the clinic app and its patients on WhatsApp, and notes what was asked for, withdrawn and refused, and when.
import { setTimeout as sleep } from 'node:timers/promises';
import { until, type WhatsAppStandIn } from '@recado/testing';
import type { Ban, Observed } from './check-deliveries.ts';
import type { Cluster } from './cluster.ts';
import { sendUntilAccepted } from './users.ts';

export const CLINIC = '/v1/apps/clinic';
/** Longer than any recovery from a fault. */
const PATIENCE_MS = 120_000;

export type Person = ReturnType<WhatsAppStandIn['newPerson']>;

/** Words that Recado is to send, or to withhold. Their `id` is in their text. */
export interface Expected extends Pick<Observed, 'id' | 'askedAt' | 'bans' | 'refusedAs'> {
  person: Person;
  /** Where the API shows its state: a message's path, or a place in an outreach. */
  shownAt: string | { outreach: string; place: number };
  /** Its message's path. An outreach makes no message for a recipient whom it never comes to. */
  path: string;
  /** It answers what the patient wrote. */
  isReply?: boolean;
  isAnswered?: boolean;
}

/** A patient as an outreach's list has them. `to` replaces their number. */
export type Listed = Pick<Expected, 'person' | 'refusedAs'> & { to?: string };

type Shown = { status: string };
export type List = { recipients: Shown[] };

export const arrivalsOf = ({ received }: Person, words: string): Person['received'] =>
  received.filter((sent) => JSON.stringify(sent).includes(words));

const userOf = ({ phone }: Pick<Person, 'phone'>): string => `${CLINIC}/users/whatsapp:${phone}`;
const sessionOf = (person: Pick<Person, 'phone'>): string =>
  `${userOf(person)}/sessions/whatsapp:${person.phone}`;
const expiryOf = (at?: number): Ban[] => (at ? [{ why: 'expired', at }] : []);

export class Clinic {
  readonly expected: Expected[] = [];
  /** By id, with their recipients in order. */
  readonly outreaches = new Map<string, Expected[]>();
  readonly #optedOutAt = new Map<Person, number>();
  #count = 0;

  constructor(readonly cluster: Pick<Cluster, 'apis' | 'whatsapp'>) {}

  /** The model takes long over a text that begins with "slow", here and in a reminder. */
  writes(person: Person, text = 'about'): Promise<Expected> {
    const id = this.#newId();
    return this.#write(person, `${text} ${id}`, id);
  }

  async remind(person: Person, { text = 'remind', expiresInMs = 0 } = {}): Promise<Expected> {
    const [id, expiresAt] = [this.#newId(), expiresInMs ? Date.now() + expiresInMs : undefined];
    const bans = [...expiryOf(expiresAt), ...this.#optOutOf(person)];
    const path = `${sessionOf(person)}/messages/${id}`;
    const reminder = this.#expect({ id, person, bans, path, shownAt: path });
    const trigger = { id, text: `${text} ${id}`, expiresAt: expiresAt && new Date(expiresAt) };
    await this.#send('POST', `${sessionOf(person)}/triggers`, trigger);
    return reminder;
  }

  async withdraw({ id, person, bans }: Expected): Promise<void> {
    await this.#send('DELETE', `${sessionOf(person)}/triggers/${id}`);
    bans.push({ why: 'withdrawn', at: Date.now() });
  }

  async reachOut(list: Listed[], expiresInMs = 0): Promise<{ id: string; recipients: Expected[] }> {
    const [id, expiresAt] = [this.#newId(), expiresInMs ? Date.now() + expiresInMs : undefined];
    const recipients = list.map(({ person, refusedAs, to }, at) =>
      this.#expect({
        id: this.#newId(),
        person,
        refusedAs,
        bans: [...expiryOf(expiresAt), ...this.#optOutOf(person)],
        path: `${sessionOf(to?.startsWith('+') ? { phone: to.slice(1) } : person)}/messages/${id}`,
        shownAt: { outreach: id, place: at + 1 },
      }),
    );
    this.outreaches.set(id, recipients);
    await this.#send('PUT', `${CLINIC}/outreach/${id}`, {
      channel: 'whatsapp',
      template: { name: 'recall', language: 'en' },
      text: 'Time for a check-up, {{1}}?',
      expiresAt: expiresAt && new Date(expiresAt),
      recipients: list.map(({ person, to = `+${person.phone}` }, at) => ({
        to,
        params: [recipients[at]?.id],
      })),
    });
    return { id, recipients };
  }

  async stop(outreach: string): Promise<void> {
    await this.#send('DELETE', `${CLINIC}/outreach/${outreach}`);
    for (const { bans } of this.outreaches.get(outreach) ?? [])
      bans.push({ why: 'withdrawn', at: Date.now() });
  }

  /** Through the API. `underWay` is what the business has started for them already. */
  async optOut(person: Person, ...underWay: Expected[]): Promise<void> {
    await this.#send('PUT', `${userOf(person)}/opt-out`);
    this.#recordOptOut(person, underWay);
  }

  /** The app's config has these confirmations. `underWay` is as in `optOut`. */
  async says(person: Person, keyword: 'STOP' | 'START', ...underWay: Expected[]): Promise<void> {
    await this.#write(person, keyword, `Confirmed ${keyword}`);
    if (keyword === 'STOP') this.#recordOptOut(person, underWay);
    else this.#optedOutAt.delete(person);
  }

  #recordOptOut(person: Person, underWay: Expected[]): void {
    this.#optedOutAt.set(person, Date.now());
    for (const { bans } of underWay) bans.push(...this.#optOutOf(person));
  }

  /** `lists` keeps the outreaches' recipients, so that each list is read once. */
  async statusOf(
    { shownAt }: Expected,
    lists = new Map<string, Promise<List>>(),
  ): Promise<string | undefined> {
    if (typeof shownAt === 'string')
      return (await this.#send<{ delivery?: Shown }>('GET', shownAt)).delivery?.status;
    const { outreach, place } = shownAt;
    const list =
      lists.get(outreach) ?? this.#send<List>('GET', `${CLINIC}/outreach/${outreach}/recipients?limit=1000`);
    lists.set(outreach, list);
    return (await list).recipients[place - 1]?.status;
  }

  /** If they never arrive or end, the run goes on, and the checker names them. */
  async untilEnded(expected: Expected): Promise<void> {
    const hasEnded = async (): Promise<boolean> =>
      arrivalsOf(expected.person, expected.id).length > 0 || (await this.statusOf(expected)) !== 'pending';
    for (const end = Date.now() + PATIENCE_MS; Date.now() < end; await sleep(1_000))
      if (await hasEnded()) return;
  }

  /** A status can bring about a send, and a send brings statuses, so this goes on until there are no new ones. */
  async settle(drain: () => Promise<void>): Promise<void> {
    const { statuses } = this.cluster.whatsapp;
    for (let made = -1; made < statuses.made; ) {
      await until('every status is posted', () => statuses.posted === statuses.made, PATIENCE_MS);
      made = statuses.made;
      await drain();
    }
  }

  async #write(person: Person, body: string, inReply: string): Promise<Expected> {
    const { whatsapp } = this.cluster;
    const id = `wamid.${this.#newId()}`;
    const path = `${sessionOf(person)}/messages/${id}`;
    const reply = this.#expect({ id: inReply, person, path, shownAt: path, isReply: true });
    await whatsapp.post(whatsapp.message(person, { text: { body } }, { id }));
    return reply;
  }

  #send<Answer>(method: string, path: string, body?: object): Promise<Answer> {
    return sendUntilAccepted(this.cluster.apis, path, body, method);
  }

  #newId(): string {
    return `w${++this.#count}x`;
  }

  #optOutOf(person: Person): Ban[] {
    const at = this.#optedOutAt.get(person);
    return at ? [{ why: 'unwanted', at }] : [];
  }

  #expect(fields: Omit<Expected, 'askedAt' | 'bans'> & { bans?: Ban[] }): Expected {
    const expected = { askedAt: Date.now(), bans: [], ...fields };
    this.expected.push(expected);
    return expected;
  }
}
