import { createHmac, randomUUID } from 'node:crypto';
import type { IncomingMessage } from 'node:http';
import type { z } from 'zod';
import { type Answer, ChannelStandIn, type File, type Form, type Upload } from './stand-in.ts';
import { MEDIA, media, Outgoing } from './whatsapp-schema.ts';

type Sent = z.infer<typeof Outgoing> & { id: string; at: number; file?: Upload };

interface Person {
  userId: string;
  /** Without the `+`. One who has a username may show none. */
  phone?: string;
  name: string;
  /** On Meta's test number: the form in which the number is on the list of recipients. No other is taken, nor the id. */
  listedAs?: string;
  /** Another form of the number that reaches them, as with Brazil's ninth digit. */
  dialledAs?: string;
  /** The code with which a marketing template fails for them, such as 131049 for their limit or 131050 once they have stopped. */
  refusesMarketing?: number;
  /** A message of theirs opens it, and a test closes it. */
  isWindowOpen: boolean;
  received: Sent[];
  /** What was answered with 200 and never arrived. */
  lost: Sent[];
}

/** One number of the Cloud API, and the payloads of its webhooks. A test posts those itself. */
export class WhatsAppStandIn extends ChannelStandIn {
  /** How a closed window shows: in the answer to the send, or only in a later status. */
  refusesAtOnce = false;
  /** The approved templates, by name. Each exists in `en`. */
  readonly templates = new Map<string, { params: number; isMarketing?: boolean }>([
    ['news', { params: 0 }],
    ['reminder', { params: 2 }],
    ['recall', { params: 1, isMarketing: true }],
  ]);
  messagesPerSecond = 80;
  /** How many people may be written to outside their window in a day. */
  messagingLimit = Number.POSITIVE_INFINITY;
  /** How many sends were refused as too fast. */
  tooFast = 0;
  /** The statuses that a test has yet to post: for each message that was taken, that it was delivered or has failed. */
  readonly reports: object[] = [];
  /** The ids of the messages for which it was asked to show typing. */
  readonly typing: string[] = [];
  /** Where it says that its files are. */
  mediaUrl?: string;
  /** What was sent to each group, by its id. */
  readonly groups = new Map<string, Sent[]>();
  readonly #people = new Map<string | undefined, Person>();
  readonly #uploads = new Map<string, Upload>();
  readonly #writtenFirst = new Set<Person>();
  readonly #otherNumbers = new Map<string, WhatsAppStandIn>();
  #number = '200';
  #count = 0;
  #sendTimes: number[] = [];
  readonly #secrets = {
    WHATSAPP_ACCESS_TOKEN: 'EAA-stand-in',
    WHATSAPP_APP_SECRET: 'whatsapp-stand-in-secret',
    WHATSAPP_VERIFY_TOKEN: 'a-token-of-our-own',
  };

  static start(): Promise<WhatsAppStandIn> {
    return new WhatsAppStandIn().listen();
  }

  static error(code: number, message = 'Refused'): Answer {
    return { status: code === 190 ? 401 : 400, body: { error: { message, type: 'OAuthException', code } } };
  }

  get settings(): Record<string, string> {
    return { ...this.#secrets, WHATSAPP_PHONE_NUMBER_ID: this.#number, WHATSAPP_API_URL: this.url };
  }

  /** Another number of the same Meta app, with a token and people of its own. It is reached at this one's address. */
  addNumber(id: string, accessToken: string): WhatsAppStandIn {
    const other = new WhatsAppStandIn();
    other.#number = id;
    other.#secrets.WHATSAPP_ACCESS_TOKEN = accessToken;
    this.#otherNumbers.set(id, other);
    return other;
  }

  newPerson(fields: Partial<Person> = {}): Person {
    const number = ++this.#count;
    const ids = { userId: `US.${number}`, phone: `1202555${String(number).padStart(4, '0')}` };
    const person = {
      ...ids,
      name: `Person ${number}`,
      isWindowOpen: false,
      received: [],
      lost: [],
      ...fields,
    };
    this.#register(person);
    return person;
  }

  /** A test may change a person's ids. The new ones count from their next message. */
  #register(person: Person): void {
    for (const id of idsOf(person)) if (id) this.#people.set(id, person);
  }

  /** One entry of a batch. `content` has one key, which is the message's type. */
  message(person: Person, content: object, fields: object = {}): object {
    person.isWindowOpen = true;
    this.#register(person);
    const { userId, phone, name } = person;
    const head = { from: phone, from_user_id: userId, id: `wamid.${randomUUID()}`, timestamp: seconds() };
    return this.#entryOf({
      contacts: [{ profile: { name }, wa_id: phone, user_id: userId }],
      messages: [{ ...head, type: Object.keys(content)[0], ...content, ...fields }],
    });
  }

  /** One entry of a batch. */
  failure({ id, biz_opaque_callback_data }: Sent, code: number): object {
    const errors = [{ code, title: 'Not delivered' }];
    return this.#entryOf({
      statuses: [{ id, status: 'failed', timestamp: seconds(), biz_opaque_callback_data, errors }],
    });
  }

  /** One entry of a batch. */
  status({ id, biz_opaque_callback_data }: Sent, status: 'sent' | 'delivered' | 'read'): object {
    return this.#entryOf({ statuses: [{ id, status, timestamp: seconds(), biz_opaque_callback_data }] });
  }

  /** One entry of a batch: the person stops or resumes marketing messages in WhatsApp itself. */
  preference(
    { phone: wa_id }: Person,
    value: 'stop' | 'resume',
    timestamp: number = Number(seconds()),
  ): object {
    return this.#entryOf(
      {
        contacts: [{ wa_id }],
        user_preferences: [{ wa_id, category: 'marketing_messages', value, timestamp }],
      },
      'user_preferences',
    );
  }

  /** As Meta writes it, with every character beyond ASCII escaped. */
  batch(...entry: object[]): string {
    return JSON.stringify({ object: 'whatsapp_business_account', entry }).replace(
      /[^ -~]/g,
      (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`,
    );
  }

  upload(file: File): object {
    return { id: this.keep(file), mime_type: file.type };
  }

  sign(body: string): Record<string, string> {
    return { 'x-hub-signature-256': `sha256=${this.#hmac(body)}` };
  }

  #entryOf(value: object, field = 'messages'): object {
    const metadata = { phone_number_id: this.#number };
    return { id: '100', changes: [{ field, value: { messaging_product: 'whatsapp', metadata, ...value } }] };
  }

  #hmac(text: string): string {
    return createHmac('sha256', this.#secrets.WHATSAPP_APP_SECRET).update(text).digest('hex');
  }

  protected answer(request: IncomingMessage, body: string, form: Form): Answer | Promise<Answer | 'hang up'> {
    const { method, url, headers } = request;
    const other = this.#otherNumbers.get(url?.split(/[/?]/)[2] ?? '');
    if (other) return other.answer(request, body, form);
    const token = this.#secrets.WHATSAPP_ACCESS_TOKEN;
    if (headers.authorization !== `Bearer ${token}`)
      return WhatsAppStandIn.error(190, `Malformed access token ${headers.authorization}`);
    const { pathname, searchParams } = new URL(url ?? '', 'http://127.0.0.1');
    const proof = searchParams.get('appsecret_proof');
    if (proof && proof !== this.#hmac(token))
      return WhatsAppStandIn.error(100, 'Invalid appsecret_proof provided in the API argument');
    if (pathname === '/attachments') return this.serve(searchParams.get('mid') ?? '');

    const [, id = '', edge] = /^\/v\d+\.0\/(\d+)(\/messages|\/media)?$/.exec(pathname) ?? [];
    if (id === this.#number && edge && method === 'POST')
      return edge === '/media' ? this.#upload(form) : this.#send(JSON.parse(body));
    const tier = Number.isFinite(this.messagingLimit) ? this.messagingLimit : 'UNLIMITED';
    if (id === this.#number && !edge)
      return { status: 200, body: { id, whatsapp_business_manager_messaging_limit: `TIER_${tier}` } };
    const file = this.fileOf(id);
    if (!file || edge) return WhatsAppStandIn.error(100, 'Unsupported request');
    return {
      status: 200,
      body: { url: `${this.mediaUrl ?? this.url}/attachments?mid=${id}`, mime_type: file.type },
    };
  }

  #upload({ fields, files: { file } }: Form): Answer {
    const [, megabytes] = Object.values(MEDIA).find(([types]) => types.test(file?.type ?? '')) ?? [];
    if (!file || !megabytes || fields.messaging_product !== 'whatsapp')
      return WhatsAppStandIn.error(100, 'Param file must be of a supported type');
    if (file.bytes.length > megabytes * 2 ** 20) return WhatsAppStandIn.error(100, 'File Too Large');
    const id = String(9_000_000 + this.#uploads.size);
    this.#uploads.set(id, file);
    return { status: 200, body: { id } };
  }

  /** The code with which Meta refuses a template at once, if it does. */
  #faultIn({
    name,
    language,
    components = [],
  }: (Sent & { type: 'template' })['template']): number | undefined {
    const params = components.flatMap(({ parameters }) => parameters.map(({ text }) => text));
    if (!this.templates.has(name) || !language.code.startsWith('en')) return 132001;
    if (params.length !== this.templates.get(name)?.params) return 132000;
    if (params.includes('')) return 131008;
    return params.some((text) => /[\n\t]| {5}/.test(text)) ? 132018 : undefined;
  }

  /** The code with which a message that was taken fails later, if it does. */
  #laterFault(person: Person | undefined, sent: Sent): number | undefined {
    if (!person) return 131026;
    if (sent.type !== 'template') return person.isWindowOpen ? undefined : 131047;
    if (this.templates.get(sent.template.name)?.isMarketing && person.refusesMarketing)
      return person.refusesMarketing;
    if (person.isWindowOpen || this.#writtenFirst.has(person)) return undefined;
    if (this.#writtenFirst.size >= this.messagingLimit) return 131048;
    this.#writtenFirst.add(person);
    return undefined;
  }

  #send(request: { status?: string; message_id: string; typing_indicator?: object }): Answer {
    if (request.status === 'read') {
      if (request.typing_indicator) this.typing.push(request.message_id);
      return { status: 200, body: { success: true } };
    }
    const { data, error } = Outgoing.safeParse(request);
    if (!data || !(data.to ?? data.recipient)) return WhatsAppStandIn.error(100, error?.message);
    const fault = data.type === 'template' && this.#faultIn(data.template);
    if (fault) return WhatsAppStandIn.error(fault);
    const file = this.#uploads.get(media.safeParse(data[data.type as never]).data?.id ?? '');
    if (MEDIA[data.type]?.[0].test(file?.type ?? '') === false) return WhatsAppStandIn.error(131053);
    const at = Date.now();
    this.#sendTimes = this.#sendTimes.filter((time) => time > at - 1_000);
    if (this.#sendTimes.length >= this.messagesPerSecond && ++this.tooFast)
      return WhatsAppStandIn.error(130429);
    this.#sendTimes.push(at);

    const sent = { ...data, file, at, id: `wamid.${randomUUID()}` };
    // A user's id in `to` is answered with 200, and reaches nobody.
    const id = data.to ? /^\+.*/.exec(data.to)?.[0] : data.recipient;
    const person = [this.#people.get(id)].find((one) => one && idsOf(one).includes(id));
    const contacts = data.to
      ? [{ input: data.to, wa_id: person?.phone ?? data.to.replace('+', '') }]
      : undefined;
    const accepted = {
      status: 200,
      body: { messaging_product: 'whatsapp', contacts, messages: [{ id: sent.id }] },
    };
    if (data.recipient_type === 'group') {
      const group = this.groups.get(data.to ?? '');
      if (!group || data.type === 'interactive') return WhatsAppStandIn.error(100);
      group.push(sent);
      return accepted;
    }
    if (person?.listedAs && data.to !== person.listedAs) return WhatsAppStandIn.error(131030);
    const code = this.#laterFault(person, sent);
    if (code && this.refusesAtOnce) return WhatsAppStandIn.error(code);
    person?.[code ? 'lost' : 'received'].push(sent);
    this.reports.push(code ? this.failure(sent, code) : this.status(sent, 'delivered'));
    return accepted;
  }
}

const idsOf = ({ userId, phone, listedAs, dialledAs }: Person): (string | undefined)[] => [
  userId,
  `+${phone}`,
  listedAs,
  dialledAs,
];

const seconds = (): string => String(Math.floor(Date.now() / 1000));
